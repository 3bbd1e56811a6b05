package io.saddlebag.internal.store.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.StoreFile;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a replay of one journal would find now. A record is applied once it is confirmed, by the same method as in a
 * replay, so a failed write leaves nothing to undo. Thread-safe, and does no I/O.
 */
final class JournalIndex {
    @GuardedBy("this")
    private final Segments segments = new Segments();

    @GuardedBy("this")
    private final MessageIndex messages = new MessageIndex(segments);

    @GuardedBy("this")
    private final HolderStates states = new HolderStates();

    /** By space and name. The bytes stay on disk. */
    @GuardedBy("this")
    private final Map<String, Map<String, RecordLocation>> values = new HashMap<>();

    @GuardedBy("this")
    private long committed;

    @GuardedBy("this")
    private long highest;

    /** A removal or update to be written again, and the segment whose message it concerns. */
    record Restatement(LogRecord record, Segment concerning) {}

    synchronized void addSegment(Segment segment) {
        segments.add(segment);
    }

    synchronized void removeSegment(Segment segment) {
        segments.remove(segment);
    }

    /** Applies records that lie one after another from this offset, and returns the change in live bytes. */
    synchronized long apply(List<EncodedRecord> records, Segment segment, int offset) {
        long before = segments.liveBytes();
        int at = offset;
        for (EncodedRecord each : records) {
            apply(each.record(), segment, at, each.length());
            at += each.length();
        }
        return segments.liveBytes() - before;
    }

    synchronized void apply(LogRecord record, Segment segment, int offset, int length) {
        if (record instanceof LogRecord.Message message) {
            HolderState[] holders = statesOf(message.holders(), message.key());
            messages.add(message, holders, new RecordLocation(segment, offset, length));
        } else if (record instanceof LogRecord.Remove remove) {
            remove(remove.holder(), remove.key(), segment);
        } else if (record instanceof LogRecord.RemoveRun run) {
            Removals removals = run.removals();
            for (int i = 0; i < removals.size(); i++) {
                remove(removals.holder(i), removals.key(i), segment);
            }
        } else if (record instanceof LogRecord.Declare declare) {
            declare(declare.holder(), new RecordLocation(segment, offset, length));
        } else if (record instanceof LogRecord.Update update) {
            HolderState state = find(update.holder(), update.key());
            if (state != null) {
                messages.update(state, update, segment);
            }
        } else if (record instanceof LogRecord.Value value) {
            put(value, new RecordLocation(segment, offset, length));
        } else if (record instanceof LogRecord.Drop drop) {
            drop(drop.holder(), segment);
        } else if (record instanceof LogRecord.Commit commit) {
            committed = Math.max(committed, commit.transaction());
        } else if (record instanceof LogRecord.Checkpoint checkpoint) {
            committed = Math.max(committed, checkpoint.committed());
            highest = Math.max(highest, checkpoint.highest());
        }
    }

    /** The same as applying its records one by one. */
    synchronized void apply(MessageRun run, Segment segment) {
        messages.addAll(run, statesOf(run.holders, run.entries.lastKey()), segment);
    }

    synchronized @Nullable RecordLocation locationOf(long holder, long key) {
        HolderState state = states.get(holder);
        return state == null ? null : messages.locationOf(state, key);
    }

    synchronized boolean isDeclared(long holder) {
        HolderState state = states.get(holder);
        return state != null && state.holder != null;
    }

    synchronized long bytesHeld(long holder) {
        HolderState state = states.get(holder);
        return state == null ? 0 : state.bytes;
    }

    synchronized long messagesHeld(long holder) {
        HolderState state = states.get(holder);
        return state == null ? 0 : state.messages;
    }

    synchronized long messages() {
        return messages.size();
    }

    synchronized long liveBytes() {
        return segments.liveBytes();
    }

    synchronized boolean isIndexFull() {
        return messages.isIndexFull();
    }

    synchronized long committed() {
        return committed;
    }

    synchronized long highest() {
        return highest;
    }

    synchronized List<Segment> segments() {
        return List.copyOf(segments.all());
    }

    synchronized @Nullable Segment lastSegment() {
        List<Segment> all = segments.all();
        return all.isEmpty() ? null : all.get(all.size() - 1);
    }

    synchronized List<Holder> holders() {
        HolderState[] byId = states.all().toArray(new HolderState[0]);
        Arrays.sort(byId);
        List<Holder> holders = new ArrayList<>(byId.length);
        for (HolderState state : byId) {
            if (state.holder != null) {
                holders.add(state.holder);
            }
        }
        return holders;
    }

    synchronized Set<String> spaces() {
        return Set.copyOf(values.keySet());
    }

    synchronized List<RecordLocation> valuesOf(String space) {
        return new ArrayList<>(values.getOrDefault(space, Map.of()).values());
    }

    /** Ends a replay. Returns the holders that have messages but no declaration, which only damage can cause. */
    synchronized List<Long> undeclaredHolders() {
        List<Long> undeclared = new ArrayList<>();
        for (HolderState state : new ArrayList<>(states.all())) {
            if (state.holder == null && state.messages == 0) {
                states.remove(state.id);
            } else if (state.holder == null) {
                undeclared.add(state.id);
            }
        }
        return undeclared;
    }

    synchronized void replayEntries(Recovery recovery) {
        messages.replay(recovery);
    }

    /** Reads counters and visits no message. It lets go of the lock between segments. */
    List<StoreFile> files() {
        List<StoreFile> files = new ArrayList<>();
        for (Segment segment : segments()) {
            synchronized (this) {
                files.add(segment.describe(messages.bytesByDestination(segment), messages.bytesBySubscriber(segment)));
            }
        }
        return files;
    }

    synchronized LogRecord.Checkpoint checkpoint(@Nullable Segment without) {
        return new LogRecord.Checkpoint(segments.runs(without), committed, highest);
    }

    synchronized List<CleaningPlan.Candidate> candidates() {
        List<CleaningPlan.Candidate> candidates = new ArrayList<>();
        for (Segment segment : segments.all()) {
            candidates.add(candidate(segment));
        }
        return candidates;
    }

    synchronized CleaningPlan.Candidate candidate(Segment segment) {
        return new CleaningPlan.Candidate(
                segment, segment.length, segment.liveBytes, Segments.costToFree(segment), Segments.boundTo(segment));
    }

    synchronized long collectMessages(Segment segment, long fromKey, int mostBytes, Collection<RecordLocation> into) {
        return messages.collect(segment, fromKey, mostBytes, into);
    }

    synchronized List<RecordLocation> valuesIn(Segment segment) {
        List<RecordLocation> locations = new ArrayList<>();
        for (Map<String, RecordLocation> space : values.values()) {
            for (RecordLocation location : space.values()) {
                if (location.segment() == segment) {
                    locations.add(location);
                }
            }
        }
        return locations;
    }

    /** The records that remove every message and value that still lives in the segment. */
    synchronized List<LogRecord> removalsOfAllIn(Segment segment) {
        List<LogRecord> removals = new ArrayList<>();
        for (long key : messages.keysIn(segment)) {
            for (HolderState holder : Objects.requireNonNull(messages.holdersIn(segment, key))) {
                removals.add(new LogRecord.Remove(holder.id, key));
            }
        }
        values.forEach((space, named) -> named.forEach((name, location) -> {
            if (location.segment() == segment) {
                removals.add(new LogRecord.Value(space, name, null));
            }
        }));
        return removals;
    }

    synchronized List<EncodedRecord> declarationsIn(Segment segment) {
        List<EncodedRecord> declarations = new ArrayList<>();
        for (HolderState state : states.all()) {
            if (state.holder != null && state.declaration != null && state.declaration.segment() == segment) {
                declarations.add(RecordCodec.encode(new LogRecord.Declare(state.holder)));
            }
        }
        return declarations;
    }

    /** Adds the records that give the present state of a message or value read from the segment, if it still lives. */
    synchronized void copy(EncodedRecord original, Segment segment, List<EncodedRecord> into) {
        if (original.record() instanceof LogRecord.Value value) {
            RecordLocation location =
                    values.getOrDefault(value.space(), Map.of()).get(value.name());
            if (location != null && location.segment() == segment) {
                into.add(original);
            }
            return;
        }
        long key = ((LogRecord.Message) original.record()).key();
        HolderState[] holders = messages.holdersIn(segment, key);
        if (holders == null) {
            return;
        }
        long[] ids = new long[holders.length];
        Arrays.setAll(ids, i -> holders[i].id);
        into.add(RecordCodec.withHolders(original, ids));
        for (HolderState state : holders) {
            LogRecord.Update update = state.updateOf(key);
            if (update != null) {
                into.add(RecordCodec.encode(update));
            }
        }
    }

    /** What must be said again, as it now stands, before the segment goes. */
    synchronized Set<Restatement> restatements(Segment segment) {
        Set<Restatement> restatements = new LinkedHashSet<>();
        segment.amends.forEach((earlier, amendments) -> {
            for (int i = 0; i < amendments.count(); i++) {
                LogRecord record = restate(amendments.holder(i), amendments.key(i));
                if (record != null) {
                    restatements.add(new Restatement(record, earlier));
                }
            }
        });
        return restatements;
    }

    /** Notes that the segment is no longer needed, now that its amendments have been stated again. */
    synchronized void released(Segment segment, Set<Restatement> restatements, Segment restatedIn) {
        segment.released = true;
        // A restated removal finds no message to remove, so applying it has noted no amendment.
        for (Restatement each : restatements) {
            if (each.record() instanceof LogRecord.Remove remove) {
                segments.amend(restatedIn, each.concerning(), remove.holder(), remove.key(), messages.size());
            }
        }
    }

    private synchronized @Nullable LogRecord restate(long holder, long key) {
        HolderState state = states.get(holder);
        boolean held = state != null && messages.locationOf(state, key) != null;
        return state != null && held ? state.updateOf(key) : new LogRecord.Remove(holder, key);
    }

    /** The ids ascend. */
    @GuardedBy("this")
    private HolderState[] statesOf(long[] ids, long key) {
        noteNumbers(ids[ids.length - 1], key);
        return states.getOrAdd(ids);
    }

    @GuardedBy("this")
    private void remove(long holder, long key, Segment removedIn) {
        HolderState state = find(holder, key);
        if (state != null) {
            messages.remove(state, key, removedIn);
        }
    }

    @GuardedBy("this")
    private void declare(Holder holder, RecordLocation location) {
        noteNumbers(holder.id(), 0);
        HolderState state = states.getOrAdd(holder.id());
        replace(state.declaration, location, location.segment());
        state.holder = holder;
        state.declaration = location;
    }

    @GuardedBy("this")
    private void drop(long holder, Segment droppedIn) {
        HolderState state = find(holder, 0);
        if (state != null) {
            messages.removeAll(state, droppedIn);
            replace(state.declaration, null, droppedIn);
            states.remove(holder);
        }
    }

    @GuardedBy("this")
    private void put(LogRecord.Value value, RecordLocation location) {
        Map<String, RecordLocation> space = values.get(value.space());
        if (space == null) {
            space = new HashMap<>();
            values.put(value.space(), space);
        }
        if (value.value() == null) {
            replace(space.remove(value.name()), null, location.segment());
        } else {
            replace(space.put(value.name(), location), location, location.segment());
        }
        if (space.isEmpty()) {
            values.remove(value.space());
        }
    }

    @GuardedBy("this")
    private void replace(@Nullable RecordLocation before, @Nullable RecordLocation after, Segment replacedIn) {
        if (before != null) {
            segments.supersede(replacedIn, before);
        }
        if (after != null) {
            segments.changeLiveBytes(replacedIn, after.length());
        }
    }

    @GuardedBy("this")
    private @Nullable HolderState find(long holder, long key) {
        noteNumbers(holder, key);
        return states.get(holder);
    }

    /** They must never be used again. */
    @GuardedBy("this")
    private void noteNumbers(long holder, long key) {
        highest = Math.max(highest, Math.max(holder, key));
    }
}
