package io.saddlebag.internal.client.jms;

import org.jspecify.annotations.Nullable;

/**
 * Settles one message of a session in the mode {@link BrokerSession#INDIVIDUAL_ACKNOWLEDGE}. Any thread may call it, also
 * after the consumer closed. The first settlement counts, and closing the session releases what is unsettled. In other
 * modes the session settles its messages, and these methods do nothing.
 */
public interface SettleableMessage {
    /** Acknowledges without waiting: the record rides with the store's next write. */
    void done();

    /** Has the message retried as its redelivery policy says, or dead-lettered with this cause. */
    void failed(Throwable cause, @Nullable String routeId);

    /** Has the message dead-lettered at once, whatever attempts it has left. */
    void rejected(Throwable cause, @Nullable String routeId);

    /** Returns the message to its place at once, counted as delivered if it was seen. It is never dead-lettered for this. */
    void release(boolean seen);

    /** Hands the message to a transacted session of the same broker, whose commit or rollback then settles it. */
    void moveTo(BrokerSession transacted);
}
