package io.saddlebag.internal.store.journal;

import io.saddlebag.admin.StoreFile;
import io.saddlebag.config.Address;
import io.saddlebag.internal.store.EntryRun;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovery;
import io.saddlebag.internal.store.Summary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where each live message lies and who holds it, in 16 bytes. Until {@link #replay} it also keeps their summaries.
 * Guarded by the journal's {@link JournalIndex}.
 */
final class MessageIndex {
    // A row's tag has the slots of its holder set and its segment. The first column has its offset and length.
    private static final int EXTENT = 0;
    private static final int ARRIVAL = 1;
    private static final int EXPIRATION = 2;
    private static final int RANK = 3;
    private static final int NOT_BEFORE = 4;
    private static final int TAG = 5;

    /** Ranks are kept as their difference from this, the usual one, so that most pages need no column for them. */
    private static final long USUAL_RANK = 4 << 1;

    private static final int SEGMENT_MASK = (1 << Segments.SLOT_BITS) - 1;

    /** The rows that one step of a long walk visits, so that the lock is not held for long. */
    private static final int ROWS_PER_STEP = 1 << 16;

    /** What a step of a walk returns at the end. */
    static final long END = -1;

    private final KeyTable table = new KeyTable(TAG + 1);
    private final HolderSets sets = new HolderSets();
    private final Segments segments;
    private boolean keepsSummaries = true;

    MessageIndex(Segments segments) {
        this.segments = segments;
    }

    long size() {
        return table.size();
    }

    boolean isIndexFull() {
        return sets.areTooMany() || segments.areTooMany();
    }

    @Nullable
    RecordLocation locationOf(HolderState state, long key) {
        return seek(state, key) ? location() : null;
    }

    /** The holders of the message, if its live copy is in this segment. */
    HolderState @Nullable [] holdersIn(Segment segment, long key) {
        return table.seek(key) && segment() == segment ? holders().members.toArray() : null;
    }

    void add(LogRecord.Message message, HolderState[] holders, RecordLocation location) {
        long key = message.key();
        Segment segment = location.segment();
        if (table.seek(key)) {
            for (HolderState state : holders().members.toArray()) {
                release(state);
            }
            segment().changeShare(holders().slot, -length());
            sets.release(holders());
            segments.supersede(segment, location());
        } else {
            table.insert(key);
        }
        table.set(EXTENT, (long) location.offset() << 32 | location.length());
        assign(sets.acquire(holders), segment);
        for (HolderState state : holders) {
            state.lowestKey = state.messages++ == 0 ? key : Math.min(state.lowestKey, key);
            state.bytes += location.length();
        }
        segments.changeLiveBytes(segment, location.length());
        segment.lowestKey = Math.min(segment.lowestKey, key);
        segment.highestKey = Math.max(segment.highestKey, key);
        if (keepsSummaries) {
            keep(message.summary());
        }
    }

    /** Adds messages before the {@link #replay}. Those with new keys cost little more than a copy of the arrays. */
    void addAll(MessageRun run, HolderState[] holders, Segment segment) {
        EntryRun entries = run.entries;
        int added = 0;
        boolean beyond = false;
        while (added < entries.size && !beyond) {
            beyond = table.isBeyond(entries.keys[added]);
            add(run.message(added), holders, run.location(added++, segment));
        }
        if (added == entries.size) {
            return;
        }
        long bytes = 0;
        for (int i = added; i < entries.size; i++) {
            run.extents[i] = run.offsets[i] << 32 | run.lengths[i];
            bytes += run.lengths[i];
        }
        table.appendLike(
                entries.keys, new long[][] {run.extents, entries.arrivals, entries.expirations}, added, entries.size);
        sets.addUses(holders(), entries.size - added);
        segment.changeShare(holders().slot, bytes);
        for (HolderState state : holders) {
            state.messages += entries.size - added;
            state.bytes += bytes;
        }
        segments.changeLiveBytes(segment, bytes);
        segment.highestKey = Math.max(segment.highestKey, entries.lastKey());
    }

    void remove(HolderState state, long key, Segment removedIn) {
        if (seek(state, key)) {
            removeHere(state, removedIn);
        }
    }

    void removeAll(HolderState state, Segment removedIn) {
        boolean more = table.ceiling(state.lowestKey);
        while (more && state.messages > 0) {
            long key = table.key();
            if (holders().members.contains(state)) {
                removeHere(state, removedIn);
                more = table.ceiling(key);
            } else {
                more = table.next();
            }
        }
    }

    void update(HolderState state, LogRecord.Update update, Segment updatedIn) {
        if (seek(state, update.key())) {
            segment().updates += state.update(update) ? 1 : 0;
            segments.amend(updatedIn, segment(), state.id, update.key(), size());
        }
    }

    /** Collects about so many bytes of the segment's live messages, and returns the key to go on from. */
    long collect(Segment segment, long fromKey, int mostBytes, Collection<RecordLocation> into) {
        long bytes = 0;
        int rows = 0;
        for (boolean more = table.ceiling(Math.max(fromKey, segment.lowestKey));
                more && table.key() <= segment.highestKey;
                more = table.next()) {
            if (bytes >= mostBytes || rows++ == ROWS_PER_STEP) {
                return table.key();
            }
            if (segment() == segment) {
                into.add(location());
                bytes += length();
            }
        }
        return END;
    }

    List<Long> keysIn(Segment segment) {
        List<Long> keys = new ArrayList<>();
        for (boolean more = table.ceiling(segment.lowestKey);
                more && table.key() <= segment.highestKey;
                more = table.next()) {
            if (segment() == segment) {
                keys.add(table.key());
            }
        }
        return keys;
    }

    /** The bytes of the segment's live messages. One that several subscriptions hold counts once for their topic. */
    Map<Address, Long> bytesByDestination(Segment segment) {
        Map<Address, Long> bytes = new TreeMap<>();
        KeyTable shares = segment.shares;
        for (boolean more = shares.ceiling(0); more; more = shares.next()) {
            for (Address destination :
                    destinations(sets.inSlot((int) shares.key()).members.toArray())) {
                bytes.merge(destination, shares.tag(), Long::sum);
            }
        }
        return bytes;
    }

    /** The same bytes, counted for each durable subscription that holds them. */
    Map<StoreFile.Subscriber, Long> bytesBySubscriber(Segment segment) {
        IdentityHashMap<HolderState, long[]> held = new IdentityHashMap<>();
        KeyTable shares = segment.shares;
        for (boolean more = shares.ceiling(0); more; more = shares.next()) {
            for (HolderState state : sets.inSlot((int) shares.key()).members.toArray()) {
                held.computeIfAbsent(state, unused -> new long[1])[0] += shares.tag();
            }
        }
        Map<StoreFile.Subscriber, Long> bytes = new HashMap<>();
        held.forEach((state, sum) -> {
            if (state.holder != null) {
                state.holder.subscriber().ifPresent(subscriber -> bytes.merge(subscriber, sum[0], Long::sum));
            }
        });
        return bytes;
    }

    /** Hands over each holder's entries in order of key, freeing the summaries as it goes. */
    void replay(Recovery recovery) {
        EntryRun run = new EntryRun();
        long[][] varying = {new long[EntryRun.CAPACITY], run.arrivals, run.expirations};
        // The callback may read, which moves the cursor, so each row or run is sought afresh.
        for (long key = 0; key >= 0 && table.ceiling(key); key++) {
            Summary summary = summary();
            HolderState[] holders = holders().members.toArray();
            int alike = table.copyKeysLike(RANK, run.keys);
            boolean isRun = alike >= EntryRun.SHORTEST;
            if (isRun) {
                run.first = summary;
                run.size = alike;
                table.copyColumns(varying, alike);
            }
            key = table.key();
            table.freeColumnsBehind(ARRIVAL);
            for (HolderState state : holders) {
                if (isRun) {
                    replay(state, run, recovery);
                } else {
                    replay(state, key, summary, recovery);
                }
            }
        }
        keepsSummaries = false;
    }

    private static void replay(HolderState state, EntryRun run, Recovery recovery) {
        if (!state.hasUpdateBetween(run.keys[0], run.lastKey())) {
            recovery.entries(Objects.requireNonNull(state.holder), run);
            return;
        }
        for (int i = 0; i < run.size; i++) {
            replay(state, run.keys[i], run.summary(i), recovery);
        }
    }

    private static void replay(HolderState state, long key, Summary summary, Recovery recovery) {
        Holder holder = Objects.requireNonNull(state.holder);
        LogRecord.Update update = state.updateOf(key);
        if (update == null) {
            recovery.entry(holder, key, summary, 0);
        } else {
            recovery.entry(holder, key, withNotBefore(summary, update.notBefore()), update.count());
        }
    }

    private static Set<Address> destinations(HolderState[] holders) {
        Set<Address> destinations = new HashSet<>();
        for (HolderState state : holders) {
            if (state.holder != null) {
                destinations.add(state.holder.destination());
            }
        }
        return destinations;
    }

    private static Summary withNotBefore(Summary was, long notBefore) {
        return new Summary(was.priority(), was.grouped(), was.arrival(), was.expiration(), notBefore, was.tag());
    }

    // The methods below work on the row at the cursor.

    private boolean seek(HolderState state, long key) {
        return table.seek(key) && holders().members.contains(state);
    }

    private void removeHere(HolderState state, Segment removedIn) {
        HolderSets.HolderSet holders = holders();
        Segment segment = segment();
        segments.amend(removedIn, segment, state.id, table.key(), size());
        release(state);
        segment.changeShare(holders.slot, -length());
        if (holders.members.size == 1) {
            segments.changeLiveBytes(segment, -length());
            table.delete();
        } else {
            assign(sets.acquireWithout(holders, state), segment);
        }
        sets.release(holders);
    }

    private void release(HolderState state) {
        state.messages--;
        state.bytes -= length();
        segment().updates -= state.forgetUpdate(table.key()) ? 1 : 0;
    }

    private void keep(Summary summary) {
        table.set(RANK, ((long) summary.priority() << 1 | (summary.grouped() ? 1 : 0)) - USUAL_RANK);
        table.set(ARRIVAL, summary.arrival());
        table.set(EXPIRATION, summary.expiration());
        table.set(NOT_BEFORE, summary.notBefore());
        table.set(TAG, summary.tag());
    }

    private Summary summary() {
        long rank = table.get(RANK) + USUAL_RANK;
        return new Summary(
                (int) (rank >> 1),
                (rank & 1) != 0,
                table.get(ARRIVAL),
                table.get(EXPIRATION),
                table.get(NOT_BEFORE),
                table.get(TAG));
    }

    private void assign(HolderSets.HolderSet holders, Segment segment) {
        segment.changeShare(holders.slot, length());
        table.setTag((long) holders.slot << Segments.SLOT_BITS | segment.slot);
    }

    private HolderSets.HolderSet holders() {
        return sets.inSlot((int) (table.tag() >>> Segments.SLOT_BITS));
    }

    private Segment segment() {
        return segments.inSlot((int) table.tag() & SEGMENT_MASK);
    }

    private int length() {
        return (int) table.get(EXTENT);
    }

    private RecordLocation location() {
        return new RecordLocation(segment(), (int) (table.get(EXTENT) >>> 32), length());
    }
}
