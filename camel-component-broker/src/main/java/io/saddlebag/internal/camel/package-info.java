/** The endpoint of the {@code broker:} component, with its producers, consumers, health check and console. */
@NullMarked
package io.saddlebag.internal.camel;

import org.jspecify.annotations.NullMarked;
