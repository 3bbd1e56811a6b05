package io.saddlebag.internal.store.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.admin.StoreFile;
import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovery;
import io.saddlebag.internal.store.Snapshot;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.system.Disk;
import io.saddlebag.internal.store.system.Loggers;
import io.saddlebag.internal.store.system.NanoClock;
import io.saddlebag.internal.store.system.OnDemandThread;
import io.saddlebag.internal.store.system.StoreDirectories;
import io.saddlebag.internal.store.system.WriteCounters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The store of one or several journals. It puts the parts together, and takes them down again. */
final class JournalStore implements Store {
    private final JournalLayout layout;
    private final JournalContext context;

    private final AtomicBoolean hasSnapshot = new AtomicBoolean();

    private volatile boolean verifiesAll;

    /** Null until the store is open. */
    private volatile @Nullable Parts parts;

    @GuardedBy("this")
    private boolean closed;

    private record Parts(Journals journals, Appender appender, CommitQueue queue, Cleaner cleaner) {}

    /**
     * Touches no file.
     *
     * @param kind {@code store} or {@code temp}, as its limit is called
     * @param owner what its threads are named after, or null for none, so that a test does their work step by step
     */
    JournalStore(
            JournalLayout layout,
            Disk disk,
            StoreDirectories directories,
            NanoClock clock,
            String kind,
            long limitBytes,
            @Nullable String owner) {
        this.layout = layout;
        OnDemandThread writer = new OnDemandThread(threadName(owner, kind, "writer"), clock, new Writing());
        OnDemandThread cleaner = new OnDemandThread(threadName(owner, kind, "cleaner"), clock, new Cleaning());
        SpaceUsage space = new SpaceUsage(kind, limitBytes, layout.directory, cleaner);
        this.context = new JournalContext(
                disk,
                directories,
                clock,
                writer,
                cleaner,
                space,
                new WriteCounters(clock),
                new FrameWriter(),
                new SegmentReaders(disk));
    }

    @Override
    public long open(Recovery recovery, Listener listener) {
        return open(recovery, listener, new VerifyReport(!verifiesAll && !layout.salvage()));
    }

    /** Makes the opening read every record, whatever index files there are. */
    JournalStore verifyingAll() {
        verifiesAll = true;
        return this;
    }

    long open(Recovery recovery, Listener listener, VerifyReport verification) {
        boolean opened = false;
        try {
            context.directories().claim(layout.directory);
            StoreLoader loaded = new StoreLoader(context.disk(), layout, context.directories(), verification);
            report(verification);
            Parts assembled = assemble(loaded, listener);
            assembled.appender.writeLock.lock();
            try {
                parts = assembled;
                assembled.journals.resume(loaded);
                for (Journal journal : verification.damage.isEmpty() ? List.<Journal>of() : assembled.journals.all()) {
                    Salvage.repair(journal, assembled.appender, assembled.cleaner);
                }
                long highest = replay(assembled, recovery);
                opened = true;
                return highest;
            } finally {
                assembled.appender.writeLock.unlock();
            }
        } catch (IOException e) {
            throw new BrokerException(
                    Reason.STORE_FAILED, "Cannot open the store in " + layout.directory + ": " + e, e);
        } catch (OutOfMemoryError e) {
            throw new BrokerException(
                    Reason.STORE_FAILED,
                    "The heap has no room for the index of the store in " + layout.directory
                            + ". Nothing is lost; start again with the heap that filled it, or a larger one",
                    e);
        } finally {
            if (!opened) {
                abandon();
            }
        }
    }

    @Override
    public void commit(List<Change> batch) {
        JournalBatch waiting = new JournalBatch(batch, Thread.currentThread(), null);
        parts().queue.commit(waiting);
        BrokerException failure = waiting.failure;
        if (failure != null) {
            // The failure is the whole group's; each caller gets its own stack.
            throw new BrokerException(failure.reason(), String.valueOf(failure.getMessage()), failure.getCause());
        }
    }

    @Override
    public void submit(List<Change> batch, Completion completion) {
        BrokerException failure;
        try {
            failure = parts().queue.offer(new JournalBatch(batch, null, completion)) ? null : Store.closed();
        } catch (BrokerException e) {
            failure = e;
        }
        if (failure != null) {
            completion.done(failure);
        }
    }

    @Override
    public void defer(List<Change> batch) {
        try {
            parts().queue.offer(new JournalBatch(batch, null, null));
        } catch (BrokerException e) {
            Loggers.STORE.error("A deferred batch cannot be stored", e);
        }
    }

    @Override
    public void deferRemoval(Holder holder, long key) {
        Parts open = parts;
        if (open == null) {
            Store.super.deferRemoval(holder, key);
        } else {
            open.queue.offerRemoval(holder.id(), key);
        }
    }

    @Override
    public @Nullable Envelope read(Holder holder, long key) {
        Parts open = parts();
        Journal journal = open.journals.journalOf(holder.id());
        try {
            return journal.read(holder.id(), key);
        } catch (BrokerException e) {
            // The cleaner's lock comes before the write lock, which is held while the store opens.
            if (e.reason() == Reason.STORE_CORRUPT && !open.appender.writeLock.isHeldByCurrentThread()) {
                open.cleaner.setDamageAside(journal);
            }
            throw e;
        }
    }

    @Override
    public @Nullable String refusal(Address destination, long bytes) {
        return context.space().refusal(bytes);
    }

    @Override
    public boolean mayDeliver() {
        return context.space().lockDoubt() == null;
    }

    @Override
    public long bytesOf(Holder holder, long key) {
        Parts open = parts;
        RecordLocation location =
                open == null ? null : open.journals.journalOf(holder.id()).index.locationOf(holder.id(), key);
        return location == null ? 0 : location.length();
    }

    @Override
    public long bytesHeld(Holder holder) {
        Parts open = parts;
        return open == null ? 0 : open.journals.journalOf(holder.id()).index.bytesHeld(holder.id());
    }

    @Override
    public Figures figures() {
        SpaceUsage space = context.space();
        return context.counters().figures(space.used(), space.limit(), space.health());
    }

    @Override
    public List<StoreFile> files() {
        List<StoreFile> files = new ArrayList<>();
        for (JournalIndex journal : indexes()) {
            files.addAll(journal.files());
        }
        return files;
    }

    @Override
    public Snapshot snapshot() {
        Parts open = parts();
        try {
            commit(List.of()); // So that what was acknowledged a moment ago stays out of the backup.
        } catch (BrokerException e) {
            Loggers.STORE.debug("The backup is of a store that cannot be written", e);
        }
        synchronized (open.cleaner) {
            open.appender.writeLock.lock();
            try {
                if (open.appender.halted() != null || context.cleaner().isStopped()) {
                    throw Store.closed();
                }
                if (hasSnapshot.get()) {
                    throw new BrokerException(Reason.IN_USE, "Another backup of this broker is running");
                }
                Snapshot snapshot =
                        new JournalSnapshot(context, open.journals, open.appender, () -> hasSnapshot.set(false));
                hasSnapshot.set(true);
                return snapshot;
            } finally {
                open.appender.writeLock.unlock();
            }
        }
    }

    List<JournalIndex> indexes() {
        Parts open = parts;
        return open == null
                ? List.of()
                : open.journals.all().stream().map(journal -> journal.index).toList();
    }

    @Override
    public void close() {
        shutDown(true);
    }

    @Override
    public void abandon() {
        shutDown(false);
    }

    /** Does the cleaner's work for every journal, due or not. For a store without threads. */
    void cleanNow() {
        parts().cleaner.run(true);
    }

    /** Does what the cleaner's thread would have done by now. For a store without threads. */
    void cleanIfDue() {
        context.cleaner().runIfDue();
    }

    /** Does what the writer thread would have done by now. For a store without threads. */
    void writeIfDue() {
        context.writer().runIfDue();
    }

    private static @Nullable String threadName(@Nullable String owner, String kind, String role) {
        return owner == null ? null : String.join("-", "saddlebag", owner, kind, role);
    }

    private Parts parts() {
        Parts open = parts;
        if (open == null) {
            throw Store.closed();
        }
        return open;
    }

    private void report(VerifyReport verification) throws IOException {
        if (!verification.damage.isEmpty()) {
            if (!layout.salvage()) {
                throw verification.refusal();
            }
            Salvage.report(context.disk(), layout.directory, verification.damage);
        }
        for (Damage torn : verification.tornTails) {
            Loggers.STORE.warn("Cutting the torn tail, which was never confirmed, off {}", torn);
        }
    }

    private Parts assemble(StoreLoader loaded, Listener listener) throws IOException {
        Journal main = loaded.main.resume(context, layout.main);
        Appender appender = new Appender(context, main, loaded.lastTransaction());
        Journals journals = new Journals(context, layout, appender, main);
        GroupWriter groups = new GroupWriter(journals, appender, context.space());
        return new Parts(
                journals,
                appender,
                new CommitQueue(context, groups, layout.groupBytes()),
                new Cleaner(context, journals, appender, listener));
    }

    private long replay(Parts open, Recovery recovery) throws IOException {
        List<Journal> all = open.journals.all();
        long highest = 0;
        for (Journal journal : all) {
            highest = Math.max(highest, journal.index.highest());
            for (Holder holder : journal.index.holders()) {
                open.journals.assign(holder.id(), journal);
                recovery.holder(holder);
            }
        }
        JournalIndex main = open.journals.main().index;
        for (String space : main.spaces()) {
            for (RecordLocation location :
                    space.equals(Journals.LIST) ? List.<RecordLocation>of() : main.valuesOf(space)) {
                LogRecord.Value value = context.readers().readValue(location);
                recovery.value(space, value.name(), Objects.requireNonNull(value.value()));
            }
        }
        for (Journal journal : all) {
            journal.index.replayEntries(recovery);
            if (journal.activeSegment.segment() != null) {
                open.appender.askForCleaning(journal);
            }
            if (journal.index.segments().size() > 1) {
                context.cleaner().runWithin(Scrubber.AFTER_START_NANOS);
            }
        }
        return highest;
    }

    private void shutDown(boolean inGoodOrder) {
        context.cleaner().stop();
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            Parts open = parts;
            try {
                if (open != null) {
                    open.cleaner.awaitIdle();
                    open.queue.close(inGoodOrder);
                    context.writer().stop();
                    boolean finish = inGoodOrder && context.directories().areLasting() && isProvedOurs();
                    try {
                        if (finish) {
                            open.cleaner.prepareNextStart();
                        }
                    } finally {
                        closeJournals(open, finish);
                    }
                }
            } finally {
                context.readers().close();
                context.directories().release();
            }
        }
    }

    private boolean isProvedOurs() {
        try {
            return context.directories().areStillOurs();
        } catch (IOException e) {
            Loggers.STORE.warn(
                    "The store in {} is left as it is, since its lock cannot be checked", layout.directory, e);
            return false;
        }
    }

    private void closeJournals(Parts open, boolean inGoodOrder) {
        open.appender.writeLock.lock();
        try {
            for (Journal journal : open.journals.all()) {
                try {
                    if (inGoodOrder) {
                        open.appender.finish(journal);
                    }
                } catch (BrokerException e) {
                    Loggers.STORE.warn("The journal in {} was not closed in good order", journal.directory, e);
                }
                open.appender.forget(journal);
            }
        } finally {
            open.appender.writeLock.unlock();
        }
    }

    // Classes, since the first lambda is a noticeable part of a cold start.

    private final class Writing implements Runnable {
        @Override
        public void run() {
            parts().queue.writeWhatIsDue();
            parts().appender.syncWhatIsDue();
        }
    }

    private final class Cleaning implements Runnable {
        @Override
        public void run() {
            Parts open = parts;
            if (open != null) {
                open.cleaner.run(false);
            }
        }
    }
}
