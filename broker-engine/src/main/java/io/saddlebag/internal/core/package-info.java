/**
 * One run of a broker. A message passes {@link io.saddlebag.internal.core.Intake}, which checks it; {@link
 * io.saddlebag.internal.core.Router}, which finds its queues; and a {@link io.saddlebag.internal.core.Transfer}, which
 * stores it and then queues it. Every later move, whether a commit, a dead letter, a reissue or a firing schedule, is a
 * transfer too.
 *
 * <p>Locks are taken in this order: the duplicate window, subscriptions, destinations, a queue, the timer.
 */
@NullMarked
package io.saddlebag.internal.core;

import org.jspecify.annotations.NullMarked;
