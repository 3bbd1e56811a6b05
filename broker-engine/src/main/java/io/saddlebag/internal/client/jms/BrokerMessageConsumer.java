package io.saddlebag.internal.client.jms;

import jakarta.jms.MessageConsumer;

/** What this provider's consumers offer beyond the specification. */
public interface BrokerMessageConsumer extends MessageConsumer {
    /** Whether a receive is under way and the broker has nothing for it. */
    boolean isWaiting();

    /** How many messages are in what it takes from, those in flight included. */
    long size();

    /** A hint, which never waits: whether more messages are likely to follow the last one at once. */
    boolean hasBacklog();

    /** How many messages have left what it takes from, by any consumer or for any reason. */
    long dequeued();

    /**
     * Ends the receive that is under way, and closes the consumer unless its session holds an unsettled message. Then it
     * only refuses further receives, so that the caller can give that message back before an exclusive queue passes on.
     */
    void halt();
}
