package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Summary;
import org.jspecify.annotations.Nullable;

/** What a journal holds. {@link RecordCodec} has the layouts. */
@SuppressWarnings("ArrayRecordComponent") // The arrays are never changed or compared.
sealed interface LogRecord {
    /**
     * Heads the records of one write, which count together or not at all.
     *
     * @param synced how much of the segment was known to be on disk when this was written
     * @param length the bytes of the records that follow
     */
    record Frame(long sequence, int synced, int length) implements LogRecord {}

    /**
     * Opens each segment and precedes each deletion, so that it outlives the records which it sums up.
     *
     * @param segments the segments that must exist, as pairs of a first number and a count
     * @param committed the last transaction across journals that was committed here
     * @param highest the highest key or holder id so far
     */
    record Checkpoint(long[] segments, long committed, long highest) implements LogRecord {}

    record Declare(Holder holder) implements LogRecord {}

    record Drop(long holder) implements LogRecord {}

    /**
     * A message, whose content stays in the encoded form. A later one with the same key replaces it.
     *
     * @param holders distinct and ascending
     */
    record Message(long key, long[] holders, Summary summary) implements LogRecord {}

    record Remove(long holder, long key) implements LogRecord {}

    /** Written as a {@link Remove} for each, so it is never decoded. */
    record RemoveRun(Removals removals) implements LogRecord {}

    record Update(long holder, long key, int count, long notBefore) implements LogRecord {}

    record Value(String space, String name, byte @Nullable [] value) implements LogRecord {}

    /** Its frame counts only if the main journal has committed this transaction or a later one. */
    record Prepare(long transaction) implements LogRecord {}

    record Commit(long transaction) implements LogRecord {}
}
