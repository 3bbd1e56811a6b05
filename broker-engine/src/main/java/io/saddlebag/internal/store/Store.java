package io.saddlebag.internal.store;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.StoreFile;
import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Durable storage for one run of a broker. Thread-safe, and a caller's interrupt neither aborts nor harms it.
 *
 * <p>A batch is atomic. Changes to one holder or value take effect in the order in which they were handed over, by
 * whichever method, so a confirmed batch also confirms the deferred ones before it. A batch that is reported as failed
 * has no effect, now or after a restart. Failures are {@link BrokerException}s.
 *
 * <p>The store's limit only shapes {@link #refusal}: the engine asks first, and batches are taken regardless. A full
 * disk may fail a batch that adds messages, but keeps a reserve for those that do not.
 */
public interface Store extends AutoCloseable {
    /**
     * Takes ownership and replays the contents. Called once, and leaves nothing open if it throws: {@code STORE_OWNED}
     * means that a new instance may try again later.
     *
     * @return a number at least as high as every key and holder id that the store has any trace of
     */
    long open(Recovery recovery, Listener listener);

    /** Returns once the batch is durable. */
    void commit(List<Change> batch);

    /** Returns without waiting for the disk. Completions for one holder come in order, on any thread. */
    void submit(List<Change> batch, Completion completion);

    /** Makes the batch durable with the next write, within 100 ms, trying again if that fails. Never waits or throws. */
    void defer(List<Change> batch);

    /** Defers a batch of one {@link Change.Remove}, as every automatic acknowledgement does. */
    default void deferRemoval(Holder holder, long key) {
        defer(List.of(new Change.Remove(holder, key)));
    }

    /** Reads and verifies a message, or returns null if the holder does not have it. */
    @Nullable
    Envelope read(Holder holder, long key);

    /** Why this many more bytes cannot be taken now, naming the limit, or null if they can. Cheap. */
    @Nullable
    String refusal(Address destination, long bytes);

    /** False while this broker cannot be sure that it still owns the store, and so must deliver nothing. Cheap. */
    default boolean mayDeliver() {
        return true;
    }

    /** The bytes of one message, or -1 if the store cannot tell without reading it. Cheap. */
    default long bytesOf(Holder holder, long key) {
        return -1;
    }

    /** The bytes of the holder's live messages. Cheap. */
    long bytesHeld(Holder holder);

    Figures figures();

    default List<StoreFile> files() {
        return List.of();
    }

    /** False once another broker may have taken the store. A lock, unlike a lease, does not lapse. */
    default boolean holdsLease() {
        return true;
    }

    /** Fixes this moment for a backup. There is one at a time, and another is {@code IN_USE}. It is {@code NOT_SUPPORTED} unless the store is a journal. */
    default Snapshot snapshot() {
        throw new BrokerException(
                BrokerException.Reason.NOT_SUPPORTED,
                "Only a journal can be backed up. Back up a JDBC store with its"
                        + " database's tool, such as pg_dump; a broker that is not persistent stores nothing");
    }

    /** Warns that {@link #close} is coming, so that no caller is kept waiting for an outage to end. */
    default void expectClose() {}

    /** Finishes what was handed over, stops its threads and gives up ownership. Later batches fail. */
    @Override
    void close();

    /** Closes as a killed process would, losing deferred batches. */
    void abandon();

    /** What a call on a closed store fails with. */
    static BrokerException closed() {
        return new BrokerException(BrokerException.Reason.UNAVAILABLE, "The store is closed");
    }

    /** Hears how a batch ended. It is quick, and may call {@link #submit} and {@link #defer} but not {@link #commit}. */
    @FunctionalInterface
    interface Completion {
        void done(@Nullable BrokerException failure);
    }

    /** Hears of the store's condition, on any thread. */
    interface Listener {
        /** A {@link #refusal} may have ended, or {@link #mayDeliver} has become true again. */
        void relieved();

        /** The store is no longer this broker's, and must be closed. */
        void ownershipLost(BrokerException cause);
    }

    /**
     * The store's counters.
     *
     * @param trouble why it refuses all messages, if it does
     */
    record Figures(
            long usedBytes,
            long limitBytes,
            long writes,
            long bytesWritten,
            long syncs,
            long totalSyncNanos,
            long maxSyncNanos,
            @Nullable String trouble) {}
}
