/** The broker's one source of time, real or stepped. */
@NullMarked
package io.saddlebag.internal.time;

import org.jspecify.annotations.NullMarked;
