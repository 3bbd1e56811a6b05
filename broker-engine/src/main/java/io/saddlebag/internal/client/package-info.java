/**
 * The client API: all that a producer or consumer can ask of the engine. JMS and each wire protocol are thin adapters
 * over {@link io.saddlebag.internal.client.Client}, so no rule is written twice.
 *
 * <p>Refusals are {@link io.saddlebag.admin.BrokerException}s. A method that returns a future reports through it and
 * never waits for the disk or for room. Futures complete on the broker's threads, so what depends on them must be quick
 * and must not call a blocking method. Any other method may block, so an event loop leaves it to a worker.
 */
@NullMarked
package io.saddlebag.internal.client;

import org.jspecify.annotations.NullMarked;
