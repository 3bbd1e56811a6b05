/** Lets Saddlebag's own code reach what the public API keeps hidden. */
@NullMarked
package io.saddlebag.internal.access;

import org.jspecify.annotations.NullMarked;
