package io.saddlebag.internal.store.journal;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.Interleavings;
import io.saddlebag.internal.store.system.NanoClock;
import io.saddlebag.internal.store.system.OnDemandThread;
import io.saddlebag.internal.store.system.WriteCounters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class CommitQueueLincheckTest {
    private static final Path DIRECTORY = Path.of("unused");

    @Test
    void oneLeaderAtATimeWritesEachBatchOnceAndInOrder() {
        Interleavings.explore(() -> {
            Recorder store = new Recorder(false);
            JournalBatch deferred = new JournalBatch(List.of(), null, null);
            AtomicInteger completions = new AtomicInteger();
            JournalBatch submitted = new JournalBatch(List.of(), null, failure -> completions.incrementAndGet());
            Interleavings.inParallel(() -> store.deferThenCommit(deferred), () -> {
                store.queue.offer(submitted);
                store.queue.writeWhatIsDue();
                store.commit();
            });
            return store.written.size() == 4
                    && store.wroteOnce(deferred)
                    && store.wroteOnce(submitted)
                    && completions.get() == 1;
        });
    }

    @Test
    void nothingOvertakesADeferredBatchWhoseWriteFailed() {
        Interleavings.explore(() -> {
            Recorder store = new Recorder(true);
            JournalBatch deferred = new JournalBatch(List.of(), null, null);
            Interleavings.inParallel(() -> store.deferThenCommit(deferred), store::commit);
            store.queue.close(true);
            return store.wroteOnce(deferred);
        });
    }

    @Test
    void noRemovalJoinsABatchThatHasBeenWritten() {
        Interleavings.explore(() -> {
            Recorder store = new Recorder(true);
            Interleavings.inParallel(
                    () -> {
                        store.queue.offerRemoval(1, 10);
                        store.queue.offerRemoval(1, 11);
                    },
                    () -> {
                        store.commit();
                        store.commit();
                    });
            store.queue.close(true);
            return store.removedKeys.equals(List.of(10L, 11L));
        });
    }

    /** A commit queue whose writes go to a list. */
    private static final class Recorder {
        final List<JournalBatch> written = new ArrayList<>();
        final List<Long> removedKeys = new ArrayList<>();
        final CommitQueue queue;
        private final AtomicBoolean writing = new AtomicBoolean();
        private volatile boolean overlapped;
        private boolean failNext;

        Recorder(boolean failFirst) {
            failNext = failFirst;
            NanoClock clock = () -> 0;
            OnDemandThread idle = new OnDemandThread(null, clock, () -> {});
            SpaceUsage space = new SpaceUsage("store", Long.MAX_VALUE, DIRECTORY, idle);
            JournalContext context =
                    new JournalContext(null, null, clock, idle, idle, space, new WriteCounters(clock), null, null);
            queue = new CommitQueue(context, this::write, Long.MAX_VALUE);
        }

        void deferThenCommit(JournalBatch deferred) {
            queue.offer(deferred);
            JournalBatch committed = commit();
            if (committed.failure == null && !(wroteOnce(deferred) && positionOf(deferred) < positionOf(committed))) {
                throw new AssertionError("A commit overtook a deferred batch");
            }
        }

        JournalBatch commit() {
            JournalBatch batch = new JournalBatch(List.of(), Thread.currentThread(), null);
            queue.commit(batch);
            if (overlapped) {
                throw new AssertionError("Two threads led at once");
            }
            if (wroteOnce(batch) != (batch.failure == null)) {
                throw new AssertionError("A commit's outcome is not that of its write");
            }
            return batch;
        }

        synchronized boolean wroteOnce(JournalBatch batch) {
            return written.contains(batch) && written.indexOf(batch) == written.lastIndexOf(batch);
        }

        private synchronized int positionOf(JournalBatch batch) {
            return written.indexOf(batch);
        }

        private void write(List<JournalBatch> group) {
            // A leader finds nothing to write only if another has led meanwhile.
            if (writing.getAndSet(true) || group.isEmpty()) {
                overlapped = true;
            }
            synchronized (this) {
                if (failNext) {
                    failNext = false;
                    BrokerException failure = new BrokerException(BrokerException.Reason.STORE_FAILED, "planned");
                    group.forEach(batch -> batch.failure = failure);
                } else {
                    written.addAll(group);
                    for (JournalBatch batch : group) {
                        for (int i = 0; batch.removals != null && i < batch.removals.size(); i++) {
                            removedKeys.add(batch.removals.key(i));
                        }
                    }
                }
            }
            writing.set(false);
        }
    }
}
