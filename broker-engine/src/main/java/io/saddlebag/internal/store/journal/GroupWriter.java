package io.saddlebag.internal.store.journal;

import static java.util.Objects.requireNonNull;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns a group of batches into one frame for each journal that they touch, and writes those. For the leader only. */
final class GroupWriter implements Consumer<List<JournalBatch>> {
    private final Journals journals;
    private final Appender appender;
    private final SpaceUsage space;

    /** The frames of the group, in the order in which their journals came up. */
    private final Map<Journal, List<EncodedRecord>> frames = new LinkedHashMap<>();

    /**
     * The holders that the group declares, and with no journal those that it drops. Not cleared for reuse after a
     * large group, since each later one would walk all of its table.
     */
    private Map<Long, @Nullable Journal> moves = new HashMap<>();

    /** The latest changes, if they are removals in one journal, which are encoded together. */
    private @Nullable Removals removals;

    private @Nullable Journal journalOfRemovals;
    private @Nullable Journal journalOfBatch;
    private boolean spansJournals;
    private boolean syncs;

    GroupWriter(Journals journals, Appender appender, SpaceUsage space) {
        this.journals = journals;
        this.appender = appender;
        this.space = space;
    }

    /** Gives a failure to each batch that was not written. If a deferred one fails, they all do. */
    @Override
    public void accept(List<JournalBatch> group) {
        appender.writeLock.lock();
        try {
            boolean wasFull = space.fullDirectory() != null;
            BrokerException failure = attempt(group);
            if (failure != null && !wasFull && space.fullDirectory() != null) {
                failure = attempt(group);
            }
            for (int i = 0; failure != null && i < group.size(); i++) {
                group.get(i).failure = failure;
            }
        } finally {
            appender.writeLock.unlock();
        }
    }

    private @Nullable BrokerException attempt(List<JournalBatch> group) {
        try {
            Path full = space.fullDirectory();
            for (JournalBatch batch : group) {
                // A deferred batch cannot be refused, and holding it back would hold back later acknowledgements.
                if (full != null && !batch.messages.isEmpty() && !batch.isDeferred()) {
                    batch.failure = Appender.noSpace(full, null);
                } else {
                    route(batch);
                }
            }
            endRemovals();
            if (!frames.isEmpty()) {
                Appender.Purpose within = syncs ? Appender.Purpose.SYNCED : Appender.Purpose.BATCHES;
                appender.append(frames, spansJournals ? Appender.Purpose.TRANSACTION : within);
                journals.move(moves);
            }
            return null;
        } catch (BrokerException e) {
            return e;
        } catch (RuntimeException | Error e) {
            return appender.describe(journals.main().directory, e);
        } finally {
            frames.clear();
            removals = null;
            if (moves.size() > 1) {
                moves = new HashMap<>();
            } else if (!moves.isEmpty()) {
                moves.clear();
            }

            spansJournals = false;
            syncs = false;
        }
    }

    private void route(JournalBatch batch) {
        for (int i = 0; batch.removals != null && i < batch.removals.size(); i++) {
            journalOfBatch = null; // Each stands alone.
            remove(batch.removals.holder(i), batch.removals.key(i));
        }
        journalOfBatch = null;
        int message = 0;
        for (int i = 0; i < batch.changes.size(); i++) {
            Change change = batch.changes.get(i);
            if (change instanceof Change.Add) {
                routeMessage(batch.messages.get(message++));
            } else if (change instanceof Change.Remove remove) {
                remove(remove.holder().id(), remove.key());
            } else if (change instanceof Change.Declare declare) {
                declare(declare.holder());
            } else if (change instanceof Change.Update update) {
                long holder = update.holder().id();
                add(journalOf(holder), new LogRecord.Update(holder, update.key(), update.count(), update.notBefore()));
            } else if (change instanceof Change.Put put) {
                add(journals.main(), new LogRecord.Value(put.space(), put.name(), put.value()));
            } else if (change instanceof Change.Drop drop) {
                long holder = drop.holder().id();
                add(journalOf(holder), new LogRecord.Drop(holder));
                moves.put(holder, null);
            } else if (change instanceof Change.Sync) {
                syncs = true;
            }
        }
    }

    private void declare(Holder holder) {
        Journal journal = journalOf(holder.id());
        if (journal == null) {
            journal = journals.journalFor(holder.destination());
            moves.put(holder.id(), journal);
        }
        add(journal, new LogRecord.Declare(holder));
    }

    /** Each journal gets the message once, for the holders that it has. Unknown holders are left out. */
    private void routeMessage(EncodedRecord message) {
        long[] holders = ((LogRecord.Message) message.record()).holders();
        Journal common = holders.length == 0 ? null : journalOf(holders[0]);
        for (int i = 1; common != null && i < holders.length; i++) {
            common = journalOf(holders[i]) == common ? common : null;
        }
        if (common != null) {
            add(common, message);
            return;
        }
        Map<Journal, LongStream.Builder> shares = new LinkedHashMap<>();
        for (long holder : holders) {
            Journal journal = journalOf(holder);
            if (journal != null) {
                shares.computeIfAbsent(journal, absent -> LongStream.builder()).add(holder);
            }
        }
        shares.forEach((journal, share) ->
                add(journal, RecordCodec.withHolders(message, share.build().toArray())));
    }

    private @Nullable Journal journalOf(long holder) {
        if (!moves.isEmpty() && moves.containsKey(holder)) {
            return moves.get(holder);
        }
        Journal journal = journals.journalOf(holder);
        return journal.index.isDeclared(holder) ? journal : null;
    }

    private void add(@Nullable Journal journal, LogRecord record) {
        if (journal != null) {
            add(journal, RecordCodec.encode(record));
        }
    }

    private void add(Journal journal, EncodedRecord record) {
        endRemovals();
        frameOf(journal).add(record);
        touch(journal);
    }

    private void remove(long holder, long key) {
        Journal journal = journalOf(holder);
        if (journal == null) {
            return;
        }
        if (removals == null || removals.isFull() || journal != journalOfRemovals) {
            endRemovals();
            removals = new Removals();
            journalOfRemovals = journal;
        }
        removals.add(holder, key);
        touch(journal);
    }

    private void endRemovals() {
        if (removals != null) {
            frameOf(requireNonNull(journalOfRemovals)).add(RecordCodec.encode(removals));
            removals = null;
        }
    }

    private List<EncodedRecord> frameOf(Journal journal) {
        List<EncodedRecord> frame = frames.get(journal);
        if (frame == null) {
            frame = new ArrayList<>();
            frames.put(journal, frame);
        }
        return frame;
    }

    private void touch(Journal journal) {
        spansJournals |= journalOfBatch != null && journalOfBatch != journal;
        journalOfBatch = journal;
    }
}
