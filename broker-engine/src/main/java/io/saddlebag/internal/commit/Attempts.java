package io.saddlebag.internal.commit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.queue.Requeue;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.EntryRun;
import io.saddlebag.internal.time.Faults;
import io.saddlebag.internal.time.Timer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the deliveries that a crash cuts short, so that a message which kills the process ends as a dead letter.
 *
 * <p>An inbox is marked in the store before its first delivery of a run, and a clean stop clears the mark. After a
 * crash, the first messages that a marked inbox hands out are <em>suspects</em>: they count as redelivered, and each
 * attempt is stored beforehand. A further crash counts as a message's failed delivery only if no other stored attempt was open. If
 * several were, suspects go out one at a time until each of those has had its turn. Thread-safe.
 *
 * <p>With replicas, a suspect may have been in the hands of one that survived. So it spends no retry until it is
 * blamed, and a standby's attempts are not stored.
 *
 * <p>The stored values have their numbers in decimal in their names:
 *
 * <ul>
 *   <li>{@code delivering}, by holder id: empty, or an int64, the highest key that an earlier crash may have left in
 *       hand.
 *   <li>{@code deliveringShared}, by any number: the int64 ids of holders that count as being in {@code delivering}
 *       with an empty value, since they had consumers when another first delivered.
 *   <li>{@code inHand}, by {@code HOLDER:KEY}: one byte, at how many starts in a row the message was in hand, at most
 *       8.
 * </ul>
 */
public final class Attempts {
    /** The store's named values that mark inboxes, by their holders' ids. */
    public static final String DELIVERING_SPACE = "delivering";

    /** The store's named values that each mark several inboxes, and hold their holders' ids. */
    public static final String SHARED_SPACE = "deliveringShared";

    /** The store's named values for open attempts. Each is one byte: how many in a row have been open. */
    public static final String IN_HAND_SPACE = "inHand";

    /** How many of an inbox's messages are suspects, and of each consumer's, unless that prefetches more. */
    private static final int SUSPECTS = 1000;

    /** How long others wait for a suspect, whose consumer may want more before it settles any. Doubles with each try. */
    private static final long PATIENCE_MILLIS = 10_000;

    private static final int MAX_DOUBLINGS = 8;
    private static final byte[] EMPTY = {};

    private final Storage storage;
    private final Timer timer;
    private final DeadLetterHandler deadLetters;
    private final ExcusedDeliveries excused;
    private final Set<Inbox> marked = ConcurrentHashMap.newKeySet();
    private final SharedMarks shared = new SharedMarks();
    private final Map<Inbox, Suspects> suspects = new ConcurrentHashMap<>();

    /** The marks that the store had, each with the highest key that it covers. Used only while the store opens. */
    private final Map<Long, Long> marks = new HashMap<>();

    /** The names of the shared marks that the store had. Used only while the store opens. */
    private final List<String> sharedNames = new ArrayList<>();

    /** The attempts that the store had, each with how many in a row. Written only while the store opens. */
    private final Map<String, Integer> recorded = new HashMap<>();

    /** The keys in those names, so that a start need not name each of its messages. */
    private final NavigableSet<Long> recordedKeys = new TreeSet<>();

    /** The attempts that were open at the crash, whose messages have not had another. */
    @GuardedBy("this")
    private final Set<String> interrupted = new HashSet<>();

    @GuardedBy("this")
    private boolean oneAtATime;

    /** The suspect that the others wait for. Written under this object's lock. */
    private volatile @Nullable Claim alone;

    private static final class Suspects {
        long highestKey;
        int left;

        /** The recovered messages that have yet to be handed out, suspects or not. */
        long unseen;

        /** The keys of the suspects that have been handed out, since one that goes back must count only once. */
        final Set<Long> seen = new HashSet<>();
    }

    public Attempts(Storage storage, Timer timer, DeadLetterHandler deadLetters, ExcusedDeliveries excused) {
        this.storage = storage;
        this.timer = timer;
        this.deadLetters = deadLetters;
        this.excused = excused;
    }

    public void restoreMark(String holderId, byte[] value) {
        marks.putIfAbsent(
                Long.valueOf(holderId),
                value.length == 0 ? Long.MAX_VALUE : ByteBuffer.wrap(value).getLong());
    }

    public void restoreSharedMark(String name, byte[] value) {
        sharedNames.add(name);
        for (ByteBuffer ids = ByteBuffer.wrap(value); ids.hasRemaining(); ) {
            marks.put(ids.getLong(), Long.MAX_VALUE);
        }
    }

    public void restoreAttempt(String name, byte[] value) {
        recorded.put(name, value.length == 0 ? 1 : (int) value[0]);
        recordedKeys.add(Long.valueOf(name.substring(name.indexOf(':') + 1)));
    }

    /** Takes note of a message that the store had. */
    public void restore(Inbox inbox, long key) {
        if (marks.isEmpty() || key > marks.getOrDefault(inbox.holder().id(), 0L)) {
            return;
        }
        suspect(inbox, key, 1);
        if (recordedKeys.contains(key) && recorded.containsKey(nameOf(inbox, key))) {
            synchronized (this) {
                interrupted.add(nameOf(inbox, key));
                oneAtATime = interrupted.size() > 1;
            }
        }
    }

    public void restore(Inbox inbox, EntryRun run) {
        long mark = marks.getOrDefault(inbox.holder().id(), 0L);
        Long attempted = recordedKeys.ceiling(run.keys[0]);
        if (run.lastKey() <= mark && (attempted == null || attempted > run.lastKey())) {
            suspect(inbox, run.lastKey(), run.size);
            return;
        }
        for (int i = 0; i < run.size && run.keys[i] <= mark; i++) {
            restore(inbox, run.keys[i]);
        }
    }

    private void suspect(Inbox inbox, long highestKey, int count) {
        Suspects own = suspects.computeIfAbsent(inbox, unused -> new Suspects());
        own.highestKey = highestKey;
        own.left = Math.min(SUSPECTS, own.left + count);
        own.unseen += count;
    }

    /** Clears what the last run left, but for the marks of inboxes that have suspects. */
    public void recovered() {
        if (marks.isEmpty() && recorded.isEmpty()) {
            return;
        }
        List<Change> changes = new ArrayList<>();
        for (Inbox inbox : suspects.keySet()) {
            marks.remove(inbox.holder().id());
            changes.add(markAtRest(inbox));
        }
        marks.keySet().forEach(id -> changes.add(new Change.Put(DELIVERING_SPACE, id.toString(), null)));
        recorded.keySet().forEach(name -> changes.add(new Change.Put(IN_HAND_SPACE, name, null)));
        sharedNames.forEach(name -> changes.add(SharedMarks.delete(name)));
        marks.clear();
        defer(changes);
    }

    /** Notes whether the inbox may deliver at any moment. Called under its queue's lock. */
    void consumed(Inbox inbox, boolean consumed) {
        if (!consumed) {
            shared.withdraw(inbox);
        } else if (!isMarked(inbox) && !suspects.containsKey(inbox)) {
            shared.offer(inbox);
        }
    }

    private boolean isMarked(Inbox inbox) {
        return inbox.sharedMark != null || marked.contains(inbox);
    }

    /** Whether the inbox's further deliveries need not be {@linkplain #admit admitted}. */
    boolean isRoutine(Inbox inbox) {
        return isMarked(inbox)
                && !suspects.containsKey(inbox)
                && !inbox.destination().policy().persistJMSRedelivered();
    }

    /** Whether the inbox must wait for a suspect that is out. Takes no lock. */
    boolean withholds(Inbox inbox) {
        return alone != null && suspects.containsKey(inbox);
    }

    /** Stores what must be known before this stored message is delivered. False if it has been put back or dead-lettered. */
    boolean admit(Inbox inbox, Claim claim) {
        Entry entry = claim.entry();
        Suspects own = suspects.get(inbox);
        boolean recovered = own != null && entry.key() <= own.highestKey;
        boolean suspect = own != null && recovered && isSuspect(own, claim);
        boolean exact = inbox.destination().policy().persistJMSRedelivered();
        if (own != null && suspect) {
            if (isToBlame(claim)) {
                if (claim.settleAsGivenUp()) {
                    // The claim stands in for the attempt, which only an exact count includes already.
                    claim.countEarlierDeliveries(
                            exact ? Math.max(0, entry.deliveries() - 1) : Math.max(1, entry.deliveries()));
                    deadLetters.crashed(claim);
                }
                return false;
            }
            if (!takeTurn(claim)) {
                if (claim.settleAsGivenUp()) {
                    Inbox.putBack(List.of(Requeue.unchanged(claim)));
                }
                return false;
            }
            if (!exact && entry.deliveries() == 0) {
                claim.countEarlierDeliveries(1);
                excused.addCutShort(claim);
            }
        }
        if (own != null && recovered) {
            countOff(inbox, own, entry.key(), suspect);
        }
        List<Change> changes = new ArrayList<>();
        boolean first = !isMarked(inbox);
        if (first) {
            changes.add(mark(inbox, EMPTY));
        }
        SharedMarks.Draft others = first ? shared.alongWith(inbox) : null;
        if (others != null) {
            changes.add(others.put());
        }
        if (exact) {
            changes.add(new Change.Update(inbox.holder(), entry.key(), claim.deliveryCount(), 0));
        }
        if ((suspect || exact) && !claim.isOnStandby()) {
            claim.reportEnd();
            byte[] tries = {(byte) Math.min(triesOf(claim) + 1, MAX_DOUBLINGS)};
            changes.add(new Change.Put(IN_HAND_SPACE, nameOf(claim), tries));
        }
        commit(changes);
        if (first) {
            marked.add(inbox);
        }
        if (others != null) {
            defer(shared.confirm(others));
        }
        return true;
    }

    private int triesOf(Claim claim) {
        return recorded.getOrDefault(nameOf(claim), 0);
    }

    private synchronized boolean isToBlame(Claim claim) {
        return !oneAtATime && interrupted.remove(nameOf(claim));
    }

    private synchronized boolean takeTurn(Claim claim) {
        if (alone != null) {
            return false;
        }
        if (oneAtATime) {
            long patience = PATIENCE_MILLIS << triesOf(claim);
            timer.after(patience, () -> letOthersGo(claim, true));
            interrupted.remove(nameOf(claim));
            oneAtATime = !interrupted.isEmpty();
            claim.reportEnd();
            alone = claim;
        }
        return true;
    }

    /** A selector or a deep prefetch reaches past the inbox's first messages. */
    private synchronized boolean isSuspect(Suspects own, Claim claim) {
        return own.left > 0 || claim.isAmongConsumersFirst(SUSPECTS) || interrupted.contains(nameOf(claim));
    }

    private synchronized void countOff(Inbox inbox, Suspects own, long key, boolean suspect) {
        if (suspect ? !own.seen.add(key) : own.seen.contains(key)) {
            return;
        }
        own.left = Math.max(0, own.left - 1);
        if (--own.unseen == 0) {
            suspects.remove(inbox);
        }
    }

    /** An admitted claim has been finished or put back. */
    void ended(Claim claim) {
        letOthersGo(claim, false);
        defer(List.of(new Change.Put(IN_HAND_SPACE, nameOf(claim), null)));
    }

    private void letOthersGo(Claim claim, boolean outOfPatience) {
        synchronized (this) {
            if (!claim.equals(alone)) {
                return;
            }
            alone = null;
            if (outOfPatience) {
                oneAtATime = false;
                interrupted.clear();
            }
        }
        suspects.keySet().forEach(inbox -> inbox.queue().wakeNext());
    }

    /** The inbox has been dropped. */
    void forget(Inbox inbox) {
        boolean hadSuspects = suspects.remove(inbox) != null;
        if (marked.remove(inbox) || hadSuspects) {
            defer(List.of(mark(inbox, null)));
        }
        defer(shared.forget(inbox));
    }

    /** Records a clean stop. Nothing may be in hand any more. */
    public void close() {
        defer(marked.stream().map(this::markAtRest).toList());
        defer(shared.deleteAll());
    }

    private synchronized Change markAtRest(Inbox inbox) {
        Suspects own = suspects.get(inbox);
        return mark(
                inbox,
                own == null || own.left == 0
                        ? null
                        : ByteBuffer.allocate(Long.BYTES)
                                .putLong(own.highestKey)
                                .array());
    }

    private static Change mark(Inbox inbox, byte @Nullable [] value) {
        return new Change.Put(DELIVERING_SPACE, Long.toString(inbox.holder().id()), value);
    }

    private void commit(List<Change> changes) {
        try {
            if (!changes.isEmpty()) {
                storage.store().commit(changes);
            }
        } catch (BrokerException e) {
            // Consumers are what empties a store that takes no writes, so they go on.
            defer(changes);
        }
    }

    private void defer(List<Change> changes) {
        if (!changes.isEmpty()) {
            Faults.repeat("record the deliveries", () -> storage.store().defer(changes));
        }
    }

    private static String nameOf(Claim claim) {
        return nameOf(Inbox.of(claim), claim.entry().key());
    }

    private static String nameOf(Inbox inbox, long key) {
        return inbox.holder().id() + ":" + key;
    }
}
