package io.saddlebag.internal.store;

import static io.saddlebag.internal.store.Changes.add;
import static io.saddlebag.internal.store.Changes.body;
import static io.saddlebag.internal.store.Changes.bodyOf;
import static io.saddlebag.internal.store.Changes.declare;
import static io.saddlebag.internal.store.Changes.put;
import static io.saddlebag.internal.store.Changes.queue;
import static io.saddlebag.internal.store.Changes.remove;
import static io.saddlebag.internal.store.Changes.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do. A store that is not {@link #durable()} is checked up to each restart. */
public abstract class StoreContract {
    protected static final long LIMIT = 1 << 20;
    protected static final Holder A = queue(1, "a");
    protected static final Holder B = new Holder(2, Address.topic("b"), Map.of("name", "sub \ud800 'é'", "empty", ""));

    protected Store store;
    protected Recovered recovered;

    /** A store that is not yet open. Within one test, every call gives a new instance on the same storage. */
    protected abstract Store newStore(long limitBytes);

    /** Whether the contents outlive the instance. */
    protected boolean durable() {
        return true;
    }

    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(5));
    }

    @BeforeEach
    protected void openStore() {
        open();
        commit(declare(A), declare(B));
    }

    @AfterEach
    protected void closeStore() {
        store.close();
    }

    protected void commit(Change... batch) {
        store.commit(List.of(batch));
    }

    /** Kills the store and opens it again, and then runs the checks if the store is durable. */
    protected void afterCrash(Runnable checks) {
        store.abandon();
        open();
        if (durable()) {
            checks.run();
        } else {
            assertThat(recovered.holders).isEmpty();
        }
    }

    private void open() {
        store = newStore(LIMIT);
        recovered = Recovered.open(store);
    }

    @Test
    public void startsEmpty() {
        assertThat(recovered.holders).isEmpty();
        assertThat(recovered.values).isEmpty();
        assertThat(store.read(A, 1)).isNull();
        assertThat(store.bytesHeld(A)).isZero();
        assertThat(store.mayDeliver()).isTrue();
        assertThat(store.figures().trouble()).isNull();
        assertThat(store.figures().limitBytes()).isEqualTo(LIMIT);
    }

    @Test
    public void keepsWhatWasCommitted() {
        commit(add(10, A), add(11, 70_000, A), add(12, 0, B));
        Runnable reads = () -> {
            assertThat(bodyOf(store.read(A, 10))).isEqualTo(body(10, 100));
            assertThat(bodyOf(store.read(A, 11))).isEqualTo(body(11, 70_000));
            assertThat(bodyOf(store.read(B, 12))).isEmpty();
            assertThat(store.read(B, 10)).isNull();
            assertThat(store.bytesHeld(A)).isBetween(70_100L, 72_000L);
        };
        reads.run();
        afterCrash(() -> {
            reads.run();
            assertThat(recovered.holders.values()).containsExactly(A, B);
            assertThat(recovered.entries(A))
                    .containsExactly(new Recovered.Entry(10, summary(10), 0), new Recovered.Entry(11, summary(11), 0));
            assertThat(recovered.highest).isGreaterThanOrEqualTo(12);
        });
    }

    @Test
    public void replaysInOrderOfKeyWhateverTheOrderOfArrival() {
        long far = 1L << 50;
        commit(add(far, A), add(30, A));
        commit(add(10, A), add(far - 1, A), add(20, A));
        afterCrash(() -> assertThat(recovered.keys(A)).containsExactly(10L, 20L, 30L, far - 1, far));
    }

    @Test
    public void sharesAMessageUntilItsLastHolderLetsGo() {
        commit(add(10, A, B), add(11, A, B));
        commit(remove(A, 10), remove(A, 11), remove(B, 11));
        assertThat(store.read(A, 10)).isNull();
        assertThat(store.read(B, 11)).isNull();
        assertThat(store.bytesHeld(A)).isZero();
        assertThat(bodyOf(store.read(B, 10))).isEqualTo(body(10, 100));
        afterCrash(() -> {
            assertThat(recovered.keys(A)).isEmpty();
            assertThat(recovered.keys(B)).containsExactly(10L);
            assertThat(bodyOf(store.read(B, 10))).isEqualTo(body(10, 100));
        });
    }

    @Test
    public void updatesOneHolderOnly() {
        commit(add(14, A, B));
        commit(new Change.Update(A, 14, 1, 500), new Change.Update(A, 14, 3, 0));
        Summary was = summary(14);
        Summary now = new Summary(was.priority(), was.grouped(), was.arrival(), was.expiration(), 0, was.tag());
        afterCrash(() -> {
            assertThat(recovered.entries(A)).containsExactly(new Recovered.Entry(14, now, 3));
            assertThat(recovered.entries(B)).containsExactly(new Recovered.Entry(14, was, 0));
        });
    }

    @Test
    public void droppingAHolderForgetsWhatItAloneHeld() {
        commit(add(10, A), add(11, A, B));
        commit(new Change.Drop(A));
        assertThat(store.read(A, 10)).isNull();
        assertThat(store.bytesHeld(A)).isZero();
        afterCrash(() -> {
            assertThat(recovered.holders.values()).containsExactly(B);
            assertThat(recovered.keys(A)).isEmpty();
            assertThat(bodyOf(store.read(B, 11))).isEqualTo(body(11, 100));
        });
    }

    @Test
    public void declaringAgainReplacesTheDefinitionAndKeepsTheMessages() {
        Holder changed = new Holder(A.id(), A.destination(), Map.of("paused", "true"));
        commit(add(10, A));
        commit(declare(changed));
        assertThat(store.read(A, 10)).isNotNull();
        afterCrash(() -> {
            assertThat(recovered.holders.values()).containsExactly(changed, B);
            assertThat(recovered.keys(A)).containsExactly(10L);
        });
    }

    @Test
    public void ignoresStepsForUnknownHoldersAndKeys() {
        Holder unknown = queue(9, "unknown");
        commit(add(10, unknown), add(11, unknown, A), remove(unknown, 11), remove(B, 11), remove(A, 12));
        commit(new Change.Update(A, 13, 1, 1), new Change.Update(unknown, 11, 1, 1), new Change.Drop(unknown));
        assertThat(store.read(unknown, 10)).isNull();
        assertThat(store.read(A, 11)).isNotNull();
        afterCrash(() -> {
            assertThat(recovered.holders.values()).containsExactly(A, B);
            assertThat(recovered.entries(A)).containsExactly(new Recovered.Entry(11, summary(11), 0));
        });
    }

    @Test
    public void appliesTheStepsOfABatchInOrder() {
        Holder c = queue(20, "c");
        commit(declare(c), add(21, c), add(22, c), remove(c, 21), put("s", "n", "1"), put("s", "n", "2"));
        assertThat(store.read(c, 21)).isNull();
        assertThat(store.read(c, 22)).isNotNull();
        afterCrash(() -> {
            assertThat(recovered.keys(c)).containsExactly(22L);
            assertThat(recovered.values).isEqualTo(Map.of("s/n", "2"));
        });
    }

    @Test
    public void keepsTheLastOfEachValue() {
        commit(put("one", "x", "1"), put("one", "X", "upper"), put("two", "x", "2"), put("two", "gone", "3"));
        commit(put("one", "x", "4"), put("two", "gone", null), put("two", "never", null), put("two", "'é\ud800", ""));
        afterCrash(() -> assertThat(recovered.values)
                .isEqualTo(Map.of("one/x", "4", "one/X", "upper", "two/x", "2", "two/'é\ud800", "")));
    }

    @Test
    public void aConfirmedBatchConfirmsTheDeferredOnesBeforeIt() {
        commit(add(10, A));
        store.defer(List.of(remove(A, 10)));
        store.defer(List.of(add(11, A), add(12, A)));
        commit(remove(A, 11));
        assertThat(store.read(A, 10)).isNull();
        afterCrash(() -> assertThat(recovered.keys(A)).containsExactly(12L));
    }

    @Test
    public void writesADeferredBatchByItself() {
        store.defer(List.of(add(10, A)));
        eventually().until(() -> store.read(A, 10) != null);
    }

    @Test
    public void deferredRemovalsKeepTheirPlaceAmongOtherBatches() {
        List<Long> keys = LongStream.range(10, 610).boxed().toList();
        store.commit(keys.stream().map(key -> add(key, A, B)).toList());
        store.deferRemoval(A, 610);
        store.defer(List.of(add(610, A, B)));
        store.deferRemoval(B, 610);
        for (long key : keys) {
            store.deferRemoval(A, key);
            if (key > 500) {
                store.deferRemoval(B, key);
            }
        }
        commit();
        assertThat(store.read(A, 610)).isNotNull();
        assertThat(store.read(B, 610)).isNull();
        store.close();
        store.deferRemoval(B, 10);

        afterCrash(() -> {
            assertThat(recovered.keys(A)).containsExactly(610L);
            assertThat(recovered.keys(B))
                    .isEqualTo(keys.stream().filter(key -> key <= 500).toList());
        });
    }

    @Test
    public void closingFinishesWhatWasHandedOverAndRefusesTheRest() {
        CompletableFuture<BrokerException> early = new CompletableFuture<>();
        CompletableFuture<BrokerException> late = new CompletableFuture<>();
        store.submit(List.of(add(10, A)), early::complete);
        store.defer(List.of(add(11, A)));
        store.close();
        assertThat(early).isCompletedWithValue(null);
        assertThatThrownBy(() -> commit(add(12, A))).isInstanceOf(BrokerException.class);
        store.submit(List.of(add(13, A)), late::complete);
        assertThat(late.join()).isNotNull();
        store.defer(List.of(add(14, A)));
        afterCrash(() -> assertThat(recovered.keys(A)).containsExactly(10L, 11L));
    }

    @Test
    public void completesSubmissionsInOrderAndLetsACompletionHandOverMore() {
        List<Long> completed = new CopyOnWriteArrayList<>();
        List<Long> keys = LongStream.range(10, 210).boxed().toList();
        for (long key : keys) {
            store.submit(List.of(add(key, A)), failure -> completed.add(failure == null ? key : -key));
        }
        CompletableFuture<BrokerException> nested = new CompletableFuture<>();
        store.submit(List.of(remove(A, 10)), failure -> {
            store.defer(List.of(remove(A, 11)));
            store.submit(List.of(remove(A, 12)), nested::complete);
        });
        assertThat(nested.join()).isNull();
        assertThat(completed).isEqualTo(keys);
        afterCrash(() -> assertThat(recovered.keys(A)).isEqualTo(keys.subList(3, keys.size())));
    }

    @Test
    public void servesManyThreadsAtOnce() throws Exception {
        AtomicLong keys = new AtomicLong(10);
        Callable<List<Long>> work = () -> {
            List<Long> kept = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                long first = keys.getAndIncrement();
                long second = keys.getAndIncrement();
                commit(add(first, A));
                assertThat(bodyOf(store.read(A, first))).isEqualTo(body(first, 100));
                commit(remove(A, first), add(second, B));
                kept.add(second);
            }
            return kept;
        };
        List<Long> kept = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<List<Long>> result : threads.invokeAll(Collections.nCopies(8, work))) {
                kept.addAll(result.get());
            }
        } finally {
            threads.shutdownNow();
        }
        afterCrash(() -> {
            assertThat(recovered.keys(A)).isEmpty();
            assertThat(recovered.keys(B)).containsExactlyInAnyOrderElementsOf(kept);
        });
    }

    @Test
    public void anInterruptedCallerIsServedAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        try {
            commit(add(10, A));
            assertThat(store.read(A, 10)).isNotNull();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        commit(add(11, A));
        afterCrash(() -> assertThat(recovered.keys(A)).containsExactly(10L, 11L));
    }

    @Test
    public void refusesAtTheLimitYetTakesBatchesAndSaysWhenThereIsRoomAgain() {
        assertThat(store.refusal(A.destination(), 1000)).isNull();
        List<Change> drain = new ArrayList<>();
        for (long key = 10; key < 22; key++) {
            commit(add(key, 100_000, A));
            drain.add(remove(A, key));
        }
        assertThat(store.refusal(A.destination(), 1000)).contains("limit");
        assertThat(store.figures().usedBytes()).isGreaterThan(LIMIT);

        store.commit(drain);

        eventually().until(() -> recovered.reliefs.get() > 0 && store.refusal(A.destination(), LIMIT / 2) == null);
    }
}
