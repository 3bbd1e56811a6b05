/** The scheduler: messages that wait in the store as jobs, and are delivered later, repeatedly or by a cron. */
@NullMarked
package io.saddlebag.internal.schedule;

import org.jspecify.annotations.NullMarked;
