package io.saddlebag.internal.client.jms;

import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.PreparedTransactions;
import io.saddlebag.internal.client.TransactionId;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

/** What this provider's sessions offer beyond the specification. */
public interface BrokerSession extends Session {
    /**
     * The mode in which {@code Message.acknowledge()} acknowledges that message alone, and returns once that is on disk.
     * The number is ActiveMQ's. See also {@link SettleableMessage}.
     */
    int INDIVIDUAL_ACKNOWLEDGE = 4;

    /** Rolls back, and records the cause on each message that is dead-lettered as a result. */
    void rollback(Throwable cause, @Nullable String routeId) throws JMSException;

    /**
     * Ends the session's transaction as {@link io.saddlebag.internal.client.Transaction#commitAfter} does, and begins the
     * next without waiting for the disk. The commit goes on if the session closes.
     */
    PendingCommit commitAfter(@Nullable PendingCommit earlier) throws JMSException;

    /** Drops what is uncommitted, and returns the unacknowledged messages as if they had never been taken. */
    void releaseUnseen();

    /** As {@link #releaseUnseen}, but they come again as redelivered. That spends no retry. */
    void releaseExcused();

    /**
     * Ends the session's transaction in doubt, as {@link io.saddlebag.internal.client.Transaction#prepare} does, and
     * begins the next. If this throws {@code TransactionRolledBackException}, it has been rolled back.
     */
    void prepare(TransactionId id, @Nullable String decider) throws JMSException;

    /** Gives ids and takes decisions for as long as the session's connection is open. It throws {@code BrokerException}. */
    PreparedTransactions prepared();

    /** The broker's {@code maxMessageSize}. */
    long maxMessageSize();

    /** Makes a message that holds a copy of these bytes. Sending it copies nothing more. */
    BytesMessage createBytesMessage(byte[] body) throws JMSException;
}
