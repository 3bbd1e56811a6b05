package io.saddlebag.internal.store.journal;

import static io.saddlebag.internal.store.Changes.add;
import static io.saddlebag.internal.store.Changes.body;
import static io.saddlebag.internal.store.Changes.bodyOf;
import static io.saddlebag.internal.store.Changes.declare;
import static io.saddlebag.internal.store.Changes.remove;
import static io.saddlebag.internal.store.StoreContract.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.config.JournalSettings;
import io.saddlebag.config.JournalSettings.SyncStrategy;
import io.saddlebag.internal.spi.SerialExecutor;
import io.saddlebag.internal.store.Recovered;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a write costs, counted in operations rather than time. */
class WritingTest extends OnFiles {
    private static final JournalSettings USUAL =
            JournalSettings.builder().cleanupInterval(Duration.ofDays(1)).build();

    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final AtomicLong nanos = new AtomicLong();

    @Test
    void aLoneCommitIsOneWriteAndOneSyncOnTheCallersThread() {
        openSimulated(USUAL);
        int steps = disk.steps;
        int syncs = disk.syncs;
        long size = disk.usedBytes();
        for (long key = 10; key < 30; key++) {
            store.defer(List.of(remove(A, key - 1)));
            commit(add(key, A));
        }
        assertThat(disk.syncs - syncs).isEqualTo(20);
        assertThat(disk.steps - steps).isEqualTo(40);
        assertThat(disk.usedBytes()).as("all went into space written ahead").isEqualTo(size);
    }

    @Test
    void committersThatArriveDuringAWriteShareTheNextSync() throws InterruptedException {
        openSimulated(USUAL);
        int syncs = disk.syncs;
        List<Thread> committers = LongStream.range(10, 26)
                .mapToObj(key -> new Thread(() -> commit(add(key, A))))
                .toList();
        synchronized (disk) {
            committers.forEach(Thread::start);
            eventually()
                    .until(() -> committers.stream()
                                    .filter(thread -> LockSupport.getBlocker(thread) instanceof CommitQueue)
                                    .count()
                            == 15);
        }
        for (Thread committer : committers) {
            committer.join();
        }
        assertThat(disk.syncs - syncs).isBetween(1, 2);
        assertThat(keys(10, 25)).allMatch(key -> store.read(A, key) != null);
    }

    @Test
    void aBacklogIsReadAhead() {
        openSimulated(USUAL);
        store.commit(keys(10, 1009).stream().map(key -> add(key, 1000, A)).toList());
        keys(10, 1009).forEach(key -> assertThat(bodyOf(store.read(A, key))).isEqualTo(body(key, 1000)));
        assertThat(disk.reads).isLessThan(25);
    }

    @ParameterizedTest
    @EnumSource(names = {"PERIODIC", "NEVER"})
    void theOtherStrategiesConfirmWithoutASync(SyncStrategy strategy) {
        openSimulated(USUAL.toBuilder().journalDiskSyncStrategy(strategy).build());
        int syncs = disk.syncs;
        commit(add(10, A));
        assertThat(disk.syncs).isEqualTo(syncs);
    }

    @Test
    void aPeriodicJournalSyncsByItselfWhenItsIntervalIsUp() {
        Duration interval = Duration.ofHours(1);
        openSimulated(USUAL.toBuilder()
                .journalDiskSyncStrategy(SyncStrategy.PERIODIC)
                .journalDiskSyncInterval(interval)
                .build());
        for (long key = 10; key < 13; key++) {
            long syncs = store.figures().syncs();
            commit(add(key, A));
            advance(interval.minusNanos(1));
            assertThat(store.figures().syncs()).isEqualTo(syncs);
            advance(Duration.ofNanos(1));
            assertThat(store.figures().syncs()).isEqualTo(syncs + 1);
        }
    }

    @Test
    void aDeferredBatchWaitsForAnotherWriteButNotPastItsPromise() {
        openSimulated(USUAL);
        commit(add(10, A));
        store.defer(List.of(remove(A, 10)));
        advance(Duration.ofMillis(1));
        assertThat(store.read(A, 10)).isNotNull();
        advance(Duration.ofMillis(99));
        assertThat(store.read(A, 10)).isNull();
    }

    @Test
    void laterRemovalsDoNotPutOffTheFirst() {
        openSimulated(USUAL);
        commit(add(10, A), add(11, A));
        store.deferRemoval(A, 10);
        advance(Duration.ofMillis(40));
        store.deferRemoval(A, 11);
        assertThat(store.read(A, 10)).isNotNull();
        advance(Duration.ofMillis(10));
        assertThat(store.read(A, 10)).isNull();
        assertThat(store.read(A, 11)).isNull();
    }

    @Test
    void aRemovalThatIsDeferredAgainAfterAnErrorIsStillWrittenInTime() {
        AtomicBoolean overflows = new AtomicBoolean();
        store = disk.store(USUAL, Long.MAX_VALUE, () -> {
            if (overflows.getAndSet(false)) {
                throw new StackOverflowError();
            }
            return nanos.get();
        });
        Recovered.open(store);
        commit(declare(A), add(10, A));
        advance(Duration.ofSeconds(1));

        overflows.set(true);
        assertThatThrownBy(() -> store.deferRemoval(A, 10)).isInstanceOf(StackOverflowError.class);
        store.deferRemoval(A, 10);
        advance(Duration.ofMillis(100));

        assertThat(store.read(A, 10)).isNull();
    }

    @Test
    void aGreatManyRemovalsAreWrittenBeforeTheyAreDue() {
        openSimulated(USUAL);
        commit(add(10, A));
        int syncs = disk.syncs;
        for (int i = 0; i < 2 * CommitQueue.MOST_DEFERRED; i++) {
            store.deferRemoval(A, 10 + i);
            advance(Duration.ZERO);
        }
        assertThat(store.read(A, 10)).isNull();
        assertThat(disk.syncs - syncs).isEqualTo(2);
    }

    @Test
    void aMessageLargerThanASegmentIsStoredAndItsSpaceComesBack() {
        JournalSettings small =
                Settings.segmentsOf(4096).cleanupInterval(Duration.ofMillis(5)).build();
        open(small);
        commit(declare(A), add(10, 1 << 20, A));
        open(small);
        assertThat(bodyOf(store.read(A, 10))).isEqualTo(body(10, 1 << 20));
        commit(remove(A, 10));
        eventually().until(() -> bytesOnDisk() <= 3 * 4096 + 16_384);
    }

    @Test
    void aDiskWithFarLessFreeThanTheStoreLimitTakesMessages() {
        disk.capacity = 4 << 20;
        store = disk.store(USUAL, 100L << 30);
        Recovered.open(store);
        commit(declare(A), add(10, A));
        store.cleanNow();

        assertThat(store.refusal(A.destination(), 1000)).isNull();
        commit(add(11, A));
        assertThat(bodyOf(store.read(A, 11))).isEqualTo(body(11, 100));
    }

    @Test
    void aBatchThatCannotBeEncodedFailsAlone() {
        openSimulated(USUAL);
        assertThatThrownBy(() -> commit(add(10, A), add(-1, A))).hasMessageContaining("must be positive");
        commit(add(11, A));
        assertThat(store.read(A, 10)).isNull();
    }

    @Test
    void aWorkerWritesTheLoneBatchOfItsTurnOnceThatIsOver() {
        openSimulated(USUAL);
        List<String> steps = new ArrayList<>();
        new SerialExecutor(Runnable::run, () -> steps.add("turn over"))
                .execute(() -> store.submit(List.of(add(10, A)), failure -> steps.add("failure " + failure)));
        assertThat(steps).containsExactly("turn over", "failure null");
        assertThat(bodyOf(store.read(A, 10))).isEqualTo(body(10, 100));
    }

    @Test
    void theWriterDoesNotWaitForALongTurn() {
        openSimulated(USUAL);
        List<String> steps = new ArrayList<>();
        new SerialExecutor(Runnable::run, () -> steps.add("turn over")).execute(() -> {
            store.submit(List.of(add(10, A)), failure -> steps.add("failure " + failure));
            advance(Duration.ofNanos(CommitQueue.SHARING_NANOS));
        });
        assertThat(steps).containsExactly("failure null", "turn over");
    }

    private void advance(Duration time) {
        nanos.addAndGet(time.toNanos());
        store.writeIfDue();
    }

    private void openSimulated(JournalSettings settings) {
        store = disk.store(settings, Long.MAX_VALUE, nanos::get);
        Recovered.open(store);
        commit(declare(A));
    }
}
