/** A broker's life: its starts, stops and standby, its name in the JVM, and the add-ons that run beside it. */
@NullMarked
package io.saddlebag.internal.host;

import org.jspecify.annotations.NullMarked;
