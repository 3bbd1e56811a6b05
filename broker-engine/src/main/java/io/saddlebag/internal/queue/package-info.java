/**
 * One queue: its order, its consumers and its deadlines. {@link io.saddlebag.internal.queue.MessageQueue} holds the one
 * lock and the other types each do one job under it. Nothing here knows of stores or destinations.
 */
@NullMarked
package io.saddlebag.internal.queue;

import org.jspecify.annotations.NullMarked;
