/** What existing tools read: the table of meters, the statistics plugin and the advisory topics. */
@NullMarked
package io.saddlebag.internal.monitor;

import org.jspecify.annotations.NullMarked;
