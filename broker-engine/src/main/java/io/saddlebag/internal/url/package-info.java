/** Settings written as text: the {@code vm://} URL, and the option readers that it shares with the XML namespace. */
@NullMarked
package io.saddlebag.internal.url;

import org.jspecify.annotations.NullMarked;
