package io.saddlebag.internal.client;

import io.saddlebag.internal.message.Envelope;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends, acknowledgements and state changes that take effect together or not at all. It is used once, by one thread at
 * a time.
 */
public interface Transaction {
    /**
     * Adds a message that an open producer of the same connection sends. It is checked, and may be held, now rather than
     * at the commit.
     */
    void send(ClientProducer producer, Envelope message);

    /** Completes once the message is part of the transaction. Commit only after that. */
    CompletableFuture<Void> sendAsync(ClientProducer producer, Envelope message);

    void acknowledge(Delivery delivery);

    /** Stores a small value that survives a restart; see {@link Client#state}. A null value deletes it. */
    void putState(String space, String name, byte @Nullable [] value);

    /** Returns once it is on disk. If it throws, nothing took effect and the deliveries are back in their queues. */
    void commit();

    CompletableFuture<Void> commitAsync();

    /**
     * As {@link #commitAsync}, but only once an earlier commit of this connection has succeeded. If that one is itself
     * still waiting, this transaction may become part of it. A failure counts against the deliveries of the first
     * transaction that it hits; those of the later ones go back as by {@link #discardAndRelease}.
     */
    PendingCommit commitAfter(@Nullable PendingCommit earlier);

    /** Whether it is small, and has nothing that is known to endanger transactions that it is committed with. */
    boolean mayCombine();

    /**
     * Takes over all that a later transaction of the same connection has, and ends that one. Returns false, with both as
     * they were, if it cannot. Only a commit or a discard may follow.
     */
    boolean absorb(Transaction later);

    /**
     * As {@link #commitAsync}, but if the connection's {@linkplain Client#joinSession session} has taken this serial
     * before, this one is discarded and the outcome is that attempt's. A series has one commit under way at a time.
     */
    CompletableFuture<Void> commitOnce(Serial serial);

    /**
     * Ends it in doubt: synced to disk, holding its receives and hiding its sends until somebody decides it through
     * {@link Client#prepared}. If this throws, it is as after a failed commit. It may not have put any state.
     *
     * @param decider a note of who will decide it. With none, the next run makes its sends dead letters
     */
    void prepare(TransactionId id, @Nullable String decider);

    /** Forgets all of it. The deliveries stay unsettled, for the caller to retry, release or acknowledge later. */
    void discard();

    /** Forgets all of it, and has the deliveries come again as redelivered, with no retry spent. */
    void discardAndRelease();
}
