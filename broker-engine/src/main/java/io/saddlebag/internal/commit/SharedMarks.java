package io.saddlebag.internal.commit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.internal.store.Change;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Marks many inboxes as delivering with one value. When an inbox waits for its own mark to be stored, the others that
 * have consumers go along, so that a thousand subscribers do not wait for a thousand syncs. Thread-safe.
 */
final class SharedMarks {
    /** The ids of so many inboxes take 256 KiB. */
    private static final int MOST_IN_ONE = 32_768;

    /** The inboxes that have consumers and no mark, in no order. */
    @GuardedBy("this")
    private final List<Inbox> waiting = new ArrayList<>();

    @GuardedBy("this")
    private final Set<Mark> stored = new HashSet<>();

    @GuardedBy("this")
    private long nextName;

    static final class Mark {
        private final String name;

        /** How many inboxes rely on it. */
        private int uses;

        private Mark(String name) {
            this.name = name;
        }
    }

    /** A mark that is yet to be stored, and its inboxes. */
    record Draft(Mark mark, List<Inbox> inboxes) {
        Change put() {
            ByteBuffer ids = ByteBuffer.allocate(Long.BYTES * inboxes.size());
            for (Inbox inbox : inboxes) {
                ids.putLong(inbox.holder().id());
            }
            return new Change.Put(Attempts.SHARED_SPACE, mark.name, ids.array());
        }
    }

    static Change delete(String name) {
        return new Change.Put(Attempts.SHARED_SPACE, name, null);
    }

    synchronized void offer(Inbox inbox) {
        if (!isWaiting(inbox)) {
            inbox.waitingIndex = waiting.size();
            waiting.add(inbox);
        }
    }

    synchronized void withdraw(Inbox inbox) {
        if (isWaiting(inbox)) {
            Inbox last = waiting.get(waiting.size() - 1);
            waiting.set(inbox.waitingIndex, last);
            last.waitingIndex = inbox.waitingIndex;
            waiting.remove(waiting.size() - 1);
        }
    }

    @GuardedBy("this")
    private boolean isWaiting(Inbox inbox) {
        return inbox.waitingIndex < waiting.size()
                && waiting.get(inbox.waitingIndex).equals(inbox);
    }

    /** What to store with this inbox's own mark; null if no other is waiting. */
    synchronized @Nullable Draft alongWith(Inbox first) {
        withdraw(first);
        if (waiting.isEmpty()) {
            return null;
        }
        List<Inbox> latest = waiting.subList(Math.max(0, waiting.size() - MOST_IN_ONE), waiting.size());
        Draft draft = new Draft(new Mark(Long.toString(nextName++)), new ArrayList<>(latest));
        latest.clear();
        return draft;
    }

    /** The draft is in the store. Returns its deletion, if other marks have overtaken it. */
    synchronized List<Change> confirm(Draft draft) {
        Mark mark = draft.mark();
        stored.add(mark);
        for (Inbox inbox : draft.inboxes()) {
            if (inbox.sharedMark == null) {
                inbox.sharedMark = mark;
                mark.uses++;
            }
        }
        return deleteIfUnused(mark);
    }

    /** The inbox has been dropped. Returns the deletion of its mark, if it was the last to use that. */
    synchronized List<Change> forget(Inbox inbox) {
        withdraw(inbox);
        Mark mark = inbox.sharedMark;
        if (mark == null) {
            return List.of();
        }
        inbox.sharedMark = null;
        mark.uses--;
        return deleteIfUnused(mark);
    }

    synchronized List<Change> deleteAll() {
        return stored.stream().map(mark -> delete(mark.name)).toList();
    }

    @GuardedBy("this")
    private List<Change> deleteIfUnused(Mark mark) {
        return mark.uses == 0 && stored.remove(mark) ? List.of(delete(mark.name)) : List.of();
    }
}
