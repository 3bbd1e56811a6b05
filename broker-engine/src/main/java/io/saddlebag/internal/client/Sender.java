package io.saddlebag.internal.client;

import io.saddlebag.internal.message.Envelope;
import java.util.concurrent.CompletableFuture;

/** A producer. One thread at a time may use it, but any thread may close it. */
public interface Sender extends AutoCloseable {
    /** Returns once the message is accepted, and on disk if persistent. Flow control may hold the caller. */
    void send(Envelope message);

    /**
     * Completes when {@link #send} would return. Messages of one delivery mode keep their order, also when held. The
     * caller bounds how many it has outstanding, which is how flow control reaches a remote producer.
     */
    CompletableFuture<Void> sendAsync(Envelope message);

    /** Adds the message to a transaction. It is checked, and may be held, now rather than at the commit. */
    void send(Envelope message, Transaction transaction);

    /** Completes once the message is part of the transaction. Commit only after that. */
    CompletableFuture<Void> sendAsync(Envelope message, Transaction transaction);

    /** Fails the sends that are held. */
    @Override
    void close();
}
