package io.saddlebag.internal.store.journal;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes on their way to the disk. The thread that hands them over encodes their messages, outside any lock. */
final class JournalBatch {
    /** So that an offset in a segment always fits an int. */
    private static final long MOST_BYTES = 1000L << 20;

    private static final int BYTES_PER_CHANGE = 32;

    final List<Change> changes;

    /** The records of the changes that add messages, in order. */
    final List<EncodedRecord> messages;

    final long messageBytes;

    /** The thread that waits for a committed batch. */
    final @Nullable Thread waiter;

    /** What hears of a submitted one. A deferred batch has neither. */
    final Store.@Nullable Completion completion;

    /** Whether it is written at once, and not with whatever comes next. */
    final boolean urgent;

    /** In place of changes, if it is deferred. The queue adds to them under its lock, until a leader takes the batch. */
    @Nullable
    Removals removals;

    /** Set before {@link #done}. */
    @Nullable
    BrokerException failure;

    volatile boolean done;

    /** Throws {@code INVALID_MESSAGE} if the changes cannot be stored. */
    JournalBatch(List<Change> changes, @Nullable Thread waiter, Store.@Nullable Completion completion) {
        this.changes = List.copyOf(changes);
        this.waiter = waiter;
        this.completion = completion;
        List<EncodedRecord> encoded = List.of();
        long bytes = 0;
        long valueBytes = 0;
        boolean mayWait = false;
        for (int i = 0; i < this.changes.size(); i++) {
            Change change = this.changes.get(i);
            if (change instanceof Change.Add add) {
                encoded = encoded.isEmpty() ? new ArrayList<>(this.changes.size() - i) : encoded;
                EncodedRecord message = encode(add);
                encoded.add(message);
                bytes += message.length();
            } else if (change instanceof Change.Put put && put.value() != null) {
                valueBytes += put.value().length;
            } else if (change instanceof Change.Sync sync) {
                mayWait = sync.mayWait();
            }
            if (bytes + valueBytes + (long) i * BYTES_PER_CHANGE > MOST_BYTES) {
                throw new BrokerException(
                        Reason.INVALID_MESSAGE, "A transaction may store at most " + (MOST_BYTES >> 20) + " MiB");
            }
        }
        this.messages = encoded;
        this.messageBytes = bytes;
        this.urgent = waiter != null || (completion != null && !mayWait);
    }

    boolean isDeferred() {
        return waiter == null && completion == null;
    }

    long roughBytes() {
        return messageBytes + (long) (removals == null ? changes.size() : removals.size()) * BYTES_PER_CHANGE;
    }

    private static EncodedRecord encode(Change.Add add) {
        try {
            return RecordCodec.encode(add);
        } catch (IllegalArgumentException e) {
            throw new BrokerException(
                    Reason.INVALID_MESSAGE, "Cannot store " + add.message() + ": " + e.getMessage(), e);
        } catch (OutOfMemoryError e) {
            throw new BrokerException(
                    Reason.NO_SPACE, "Cannot store " + add.message() + ": the heap has no room to encode it", e);
        }
    }
}
