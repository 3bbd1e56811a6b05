/** What the console works out for itself: rates, the charts' history, troubles and the JVM's figures. */
@NullMarked
package io.saddlebag.internal.console.watch;

import org.jspecify.annotations.NullMarked;
