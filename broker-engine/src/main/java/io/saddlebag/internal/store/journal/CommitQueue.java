package io.saddlebag.internal.store.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.internal.spi.SerialExecutor;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.system.Loggers;
import io.saddlebag.internal.store.system.NanoClock;
import io.saddlebag.internal.store.system.OnDemandThread;
import io.saddlebag.internal.store.system.WriteCounters;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Group commit. Batches wait here in order, and one thread at a time, the leader, writes all that are waiting. A thread
 * that commits leads if nobody else does, so a lone commit changes no thread. So does a connection's worker after its
 * turn, for a lone batch that it has submitted. The writer thread leads when neither is there to do it. Thread-safe.
 */
final class CommitQueue {
    /** Half of what a deferred batch is promised, which leaves time for the write. */
    private static final long DEFERRAL_NANOS = 50_000_000;

    /** How long a batch waits to share a sync: time for a route's next statements. */
    static final long SHARING_NANOS = 2_000_000;

    /** Once this many batches and removals are deferred, they do not wait until they are due. */
    static final int MOST_DEFERRED = 16_384;

    private final Consumer<List<JournalBatch>> groupWriter;
    private final NanoClock clock;
    private final SpaceUsage space;
    private final WriteCounters counters;
    private final OnDemandThread writer;
    private final CommitYields yields;
    private final long groupBytes;
    /** Made in advance, for when the heap or the stack has no room to describe a failure. */
    private final BrokerException undescribed =
            new BrokerException(Reason.STORE_FAILED, "Cannot write to the journal: the JVM is out of heap or stack");

    @GuardedBy("this")
    private final Deque<JournalBatch> waiting = new ArrayDeque<>();

    /** How many of the waiting batches are urgent. */
    @GuardedBy("this")
    private int urgent;

    /** How many batches and removals have been deferred since the queue was last empty. */
    @GuardedBy("this")
    private int deferred;

    /** Whether an Error cut the last {@link #enqueue} short, perhaps before it had called the writer. */
    @GuardedBy("this")
    private boolean cutShort;

    /** When the waiting batches must be written, if none is urgent. */
    @GuardedBy("this")
    private long dueNanos;

    /** Whether the last write of deferred batches failed, so that they are not tried again before they are due. */
    @GuardedBy("this")
    private boolean retrying;

    /** Written under this object's lock. */
    private volatile boolean leading;

    /** Whether the last urgent batch was written with no other, and none came meanwhile. */
    @GuardedBy("this")
    private boolean alone = true;

    @GuardedBy("this")
    private boolean closed;

    @GuardedBy("this")
    private final CommitLinger linger = new CommitLinger();

    /** The group writer gives a failure to each batch that it does not write. */
    CommitQueue(JournalContext context, Consumer<List<JournalBatch>> groupWriter, long groupBytes) {
        this.groupWriter = groupWriter;
        this.clock = context.clock();
        this.space = context.space();
        this.counters = context.counters();
        this.writer = context.writer();
        this.yields = new CommitYields(clock);
        this.groupBytes = groupBytes;
    }

    /** Returns once the batch, which names this thread as its waiter, is done. */
    void commit(JournalBatch batch) {
        if (!offer(batch)) {
            throw Store.closed();
        }
        await(batch);
    }

    /** Returns false if the queue is closed. */
    synchronized boolean offer(JournalBatch batch) {
        if (closed) {
            return false;
        }
        enqueue(batch);
        return true;
    }

    /** Defers a removal, in one batch with those that came just before it. Does nothing if the queue is closed. */
    synchronized void offerRemoval(long holder, long key) {
        if (closed) {
            return;
        }
        Removals removals = waiting.isEmpty() ? null : waiting.getLast().removals;
        if (removals == null || removals.isFull() || cutShort) {
            JournalBatch batch = new JournalBatch(List.of(), null, null);
            batch.removals = new Removals();
            batch.removals.add(holder, key);
            enqueue(batch);
        } else {
            removals.add(holder, key);
            if (++deferred == MOST_DEFERRED && !leading) {
                writer.runWithin(writerDelay());
            }
        }
    }

    /** Leads once, and asks the writer thread to go on if more is left. */
    void writeWhatIsDue() {
        synchronized (this) {
            if (leading || waiting.isEmpty()) {
                return;
            }
            long delay = writerDelay();
            if (delay > 0) {
                writer.runWithin(delay);
                return;
            }
            leading = true;
        }
        lead();
    }

    /**
     * Takes no more batches, and returns once nobody leads.
     *
     * @param finish whether the waiting batches are written rather than dropped
     */
    void close(boolean finish) {
        JournalBatch last = new JournalBatch(List.of(), Thread.currentThread(), null);
        List<JournalBatch> dropped = List.of();
        synchronized (this) {
            closed = true;
            if (!finish) {
                dropped = takeAll(true, Store.closed());
            }
            enqueue(last);
        }
        runCompletions(dropped);
        wakeWaiters(dropped);
        await(last);
        if (last.failure != null && finish) {
            Loggers.STORE.error(
                    "The last acknowledgements were not stored, so their messages will return", last.failure);
        }
    }

    @GuardedBy("this")
    private void enqueue(JournalBatch batch) {
        boolean first = waiting.isEmpty();
        boolean owesCall = cutShort;
        cutShort = true;
        waiting.add(batch);
        space.changeQueued(batch.messageBytes);
        boolean callWriter;
        if (batch.isDeferred()) {
            dueNanos = first ? clock.now() + DEFERRAL_NANOS : dueNanos;
            callWriter = ++deferred == MOST_DEFERRED || first;
        } else if (!batch.urgent) {
            long due = clock.now() + SHARING_NANOS;
            callWriter = first || due - dueNanos < 0;
            dueNanos = callWriter ? due : dueNanos;
        } else {
            callWriter = urgent++ == 0 && batch.waiter == null;
            if (batch.waiter != null) {
                linger.arrived();
            }
            dueNanos = first ? clock.now() : dueNanos;
        }
        if ((callWriter || owesCall) && !leading) {
            // A lone sender saves waking the writer, which is still called in case the turn is long.
            boolean leadsLater = batch.urgent && alone && SerialExecutor.afterTurn(this::writeWhatIsDue);
            writer.runWithin(leadsLater ? SHARING_NANOS : writerDelay());
        }
        cutShort = false;
    }

    private void await(JournalBatch batch) {
        boolean interrupted = Thread.interrupted();
        int yielded = 0;
        while (!batch.done) {
            long wait = leading ? CommitLinger.UNTIL_WOKEN : leadOrWait(batch);
            if (wait == 0) {
                lead();
            } else if (!batch.done && yields.tryYield(yielded)) {
                yielded++;
            } else if (!batch.done) {
                if (wait == CommitLinger.UNTIL_WOKEN) {
                    LockSupport.park(this);
                } else {
                    LockSupport.parkNanos(this, wait);
                }
                interrupted |= Thread.interrupted();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Takes the lead and returns 0, or returns how long to wait. */
    private synchronized long leadOrWait(JournalBatch batch) {
        if (leading || batch.done) {
            return CommitLinger.UNTIL_WOKEN;
        }
        long wait = closed ? 0 : linger.waitOf(Thread.currentThread(), clock.now());
        leading = wait == 0;
        return wait;
    }

    private synchronized List<JournalBatch> takeGroup() {
        List<JournalBatch> group = new ArrayList<>(Math.min(waiting.size(), MOST_DEFERRED));
        long bytes = 0;
        while (!waiting.isEmpty()
                && (group.isEmpty() || bytes + waiting.element().roughBytes() <= groupBytes)) {
            JournalBatch batch = waiting.remove();
            urgent -= batch.urgent ? 1 : 0;
            if (batch.waiter != null) {
                linger.left();
            }
            bytes += batch.roughBytes();
            group.add(batch);
        }
        deferred = waiting.isEmpty() ? 0 : deferred;
        return group;
    }

    private void lead() {
        long start = clock.now();
        counters.writeBegan(start);
        List<JournalBatch> ended = List.of();
        try {
            List<JournalBatch> group = takeGroup();
            ended = group;
            write(group);
            ended = settle(group);
            // Still as the leader, which keeps completions in order.
            runCompletions(ended);
        } finally {
            counters.writeEnded();
            stepDown(ended, start);
            wakeWaiters(ended);
        }
    }

    /** A batch with no failure counts as stored, so nothing that is thrown may leave one without. */
    private void write(List<JournalBatch> group) {
        try {
            groupWriter.accept(group);
        } catch (RuntimeException | Error e) {
            for (int i = 0; i < group.size(); i++) {
                group.get(i).failure = undescribed;
            }
        }
    }

    /** Returns the batches that have ended. Deferred ones that failed wait again, and nothing may overtake them. */
    private List<JournalBatch> settle(List<JournalBatch> group) {
        long bytes = 0;
        BrokerException failure = null;
        for (JournalBatch batch : group) {
            bytes += batch.messageBytes;
            failure = batch.isDeferred() && batch.failure != null ? batch.failure : failure;
        }
        space.changeQueued(-bytes);
        if (failure == null) {
            return group;
        }
        synchronized (this) {
            for (int i = group.size() - 1; i >= 0; i--) {
                waiting.addFirst(group.get(i));
                if (group.get(i).waiter != null) {
                    linger.arrived();
                }
            }
            space.changeQueued(bytes);
            retrying = true;
            dueNanos = clock.now() + 2 * DEFERRAL_NANOS;
            return takeAll(closed, failure);
        }
    }

    /** Takes and fails the waiting batches. */
    @GuardedBy("this")
    private List<JournalBatch> takeAll(boolean deferredToo, BrokerException failure) {
        List<JournalBatch> taken = new ArrayList<>();
        for (int left = waiting.size(); left > 0; left--) {
            JournalBatch batch = waiting.remove();
            if (batch.isDeferred() && !deferredToo) {
                batch.failure = null;
                waiting.add(batch);
            } else {
                batch.failure = failure;
                if (batch.waiter != null) {
                    linger.left();
                }
                space.changeQueued(-batch.messageBytes);
                taken.add(batch);
            }
        }
        urgent = 0;
        return taken;
    }

    private void stepDown(List<JournalBatch> ended, long startNanos) {
        long now = clock.now();
        Thread next = null;
        synchronized (this) {
            int released = 0;
            int wereUrgent = 0;
            for (JournalBatch batch : ended) {
                wereUrgent += batch.urgent ? 1 : 0;
                if (batch.waiter != null) {
                    batch.done = true;
                    released++;
                }
            }
            alone = wereUrgent + urgent <= 1;
            linger.begin(released, now - startNanos, now);
            yields.writeTook(now - startNanos);
            leading = false;
            retrying &= !waiting.isEmpty();
            for (Iterator<JournalBatch> all = waiting.iterator(); urgent > 0 && next == null && all.hasNext(); ) {
                next = all.next().waiter;
            }
            if (next == null && !waiting.isEmpty()) {
                writer.runWithin(writerDelay());
            }
        }
        LockSupport.unpark(next);
    }

    @GuardedBy("this")
    private long writerDelay() {
        boolean now = urgent > 0 || (deferred >= MOST_DEFERRED && !retrying);
        return now ? 0 : Math.max(0, dueNanos - clock.now());
    }

    private static void runCompletions(List<JournalBatch> ended) {
        for (JournalBatch batch : ended) {
            if (batch.completion != null) {
                try {
                    batch.completion.done(batch.failure);
                } catch (RuntimeException | Error e) {
                    Loggers.STORE.error("The completion of a stored batch failed", e);
                }
            }
        }
    }

    private static void wakeWaiters(List<JournalBatch> ended) {
        for (JournalBatch batch : ended) {
            if (batch.waiter != null && batch.waiter != Thread.currentThread()) {
                batch.done = true;
                LockSupport.unpark(batch.waiter);
            }
        }
    }
}
