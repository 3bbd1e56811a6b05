/** The {@code broker:} component for Apache Camel: {@link io.saddlebag.camel.BrokerComponent} and its options. */
@NullMarked
package io.saddlebag.camel;

import org.jspecify.annotations.NullMarked;
