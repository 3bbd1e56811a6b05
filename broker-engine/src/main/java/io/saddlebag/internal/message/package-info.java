/** The immutable message that every protocol, queue and store shares. */
@NullMarked
package io.saddlebag.internal.message;

import org.jspecify.annotations.NullMarked;
