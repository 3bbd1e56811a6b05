package io.saddlebag.internal.store;

/**
 * What the engine indexes a message by. It is stored beside the message, so that recovery decodes no bodies.
 *
 * @param grouped whether it belongs to a message group
 * @param arrival when it reached the broker
 * @param expiration 0 for never
 * @param notBefore when it may first be delivered, or 0 for at once
 * @param tag the holder's own to use, and usually 0
 */
public record Summary(int priority, boolean grouped, long arrival, long expiration, long notBefore, long tag) {}
