/** The options of the component and its endpoints: one class for each topic, stacked up to {@code EndpointOptions}. */
@NullMarked
package io.saddlebag.internal.camel.options;

import org.jspecify.annotations.NullMarked;
