/** Destinations, and messages as changeable views of an envelope that they share until something is written. */
@NullMarked
package io.saddlebag.internal.jms.message;

import org.jspecify.annotations.NullMarked;
