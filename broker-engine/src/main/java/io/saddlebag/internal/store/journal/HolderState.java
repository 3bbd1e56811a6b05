package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.Holder;
import org.jspecify.annotations.Nullable;

/** What a journal knows of one holder. Guarded by the journal's {@link JournalIndex}. */
final class HolderState implements Comparable<HolderState> {
    private static final int NOT_BEFORE = 0;

    final long id;

    /** Null during a replay that has met the holder's messages but not yet its declaration, which was copied forward. */
    @Nullable
    Holder holder;

    @Nullable
    RecordLocation declaration;

    /** The set of this holder alone, which most messages have. */
    HolderSets.@Nullable HolderSet alone;

    long messages;
    long bytes;

    /** No message of the holder's has a lower key. */
    long lowestKey;

    /** The delivery count, as the tag, and the time of the updated messages. Null while there are none. */
    private @Nullable KeyTable updates;

    HolderState(long id) {
        this.id = id;
    }

    @Override
    public int compareTo(HolderState other) {
        return Long.compare(id, other.id);
    }

    LogRecord.@Nullable Update updateOf(long key) {
        return updates == null || !updates.seek(key)
                ? null
                : new LogRecord.Update(id, key, (int) updates.tag(), updates.get(NOT_BEFORE));
    }

    boolean hasUpdateBetween(long lowest, long highest) {
        return updates != null && updates.ceiling(lowest) && updates.key() <= highest;
    }

    /** Returns whether it is the message's first update. */
    boolean update(LogRecord.Update update) {
        if (updates == null) {
            updates = new KeyTable(1);
        }
        boolean first = !updates.seek(update.key());
        if (first) {
            updates.insert(update.key());
        }
        updates.setTag(Integer.toUnsignedLong(update.count()));
        updates.set(NOT_BEFORE, update.notBefore());
        return first;
    }

    /** Returns whether the message had an update. */
    boolean forgetUpdate(long key) {
        if (updates == null || !updates.seek(key)) {
            return false;
        }
        updates.delete();
        if (updates.size() == 0) {
            updates = null;
        }
        return true;
    }
}
