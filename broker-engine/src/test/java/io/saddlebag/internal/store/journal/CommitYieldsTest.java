package io.saddlebag.internal.store.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class CommitYieldsTest {
    private static final long SLICE = TimeUnit.MILLISECONDS.toNanos(3);

    private long now;

    /** What passes between two readings of the clock, and so how long a yield takes. */
    private long step = 1000;

    private final CommitYields yields = new CommitYields(() -> now += step);

    private int yieldsOfOneCommit() {
        int count = 0;
        while (yields.tryYield(count)) {
            count++;
        }
        return count;
    }

    @Test
    void aCommitterYieldsOnlyAFewTimesAndOnlyAfterAQuickWrite() {
        assertThat(yieldsOfOneCommit()).isZero();
        yields.writeTook(100_000);
        assertThat(yieldsOfOneCommit()).isBetween(1, 100);
        yields.writeTook(SLICE);
        assertThat(yieldsOfOneCommit()).isZero();
    }

    @Test
    void oneSlowYieldChangesNothing() {
        yields.writeTook(100_000);
        step = SLICE;
        assertThat(yields.tryYield(0)).isTrue();
        step = 1000;
        assertThat(yields.tryYield(0)).isTrue();
    }

    @Test
    void besideThreadsThatComputeYieldsTakeLittleOfTheTimeAndGoOnOnceThoseEnd() {
        yields.writeTook(100_000);
        step = SLICE;
        long lost = 0;
        while (now < TimeUnit.SECONDS.toNanos(10)) {
            lost += yieldsOfOneCommit() * SLICE;
        }
        assertThat(lost).isPositive().isLessThan(now / 20);
        step = 1000;
        now += TimeUnit.SECONDS.toNanos(1);
        assertThat(yieldsOfOneCommit()).isGreaterThan(10);
    }
}
