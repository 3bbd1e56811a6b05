package io.saddlebag.benchmarks.child;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Checks that the ids from 0 up each arrive exactly once. Thread-safe. */
public final class Ledger {
    /** More ids than any timed run sends. */
    public static final long PLENTY = 1L << 28;

    private final AtomicLongArray seen;
    private final AtomicLong count = new AtomicLong();
    private final Duration patience;

    public Ledger(long capacity) {
        this(capacity, Duration.ofSeconds(10));
    }

    Ledger(long capacity, Duration patience) {
        this.seen = new AtomicLongArray((int) (capacity / Long.SIZE + 1));
        this.patience = patience;
    }

    @CanIgnoreReturnValue
    public long record(long id) {
        long bit = 1L << id;
        if ((seen.getAndAdd((int) (id / Long.SIZE), bit) & bit) != 0) {
            throw new IllegalStateException("message " + id + " arrived twice");
        }
        count.incrementAndGet();
        return id;
    }

    public long count() {
        return count.get();
    }

    /** Waits for this many arrivals, for as long as they keep coming. */
    public void await(long arrivals) throws InterruptedException {
        long last = -1;
        long since = 0;
        for (long now = count(); now < arrivals; now = count()) {
            if (now != last) {
                last = now;
                since = System.nanoTime();
            } else if (System.nanoTime() - since > patience.toNanos()) {
                throw new IllegalStateException("lost or stuck: " + now + " of " + arrivals + " arrived");
            }
            Thread.sleep(1);
        }
    }

    /** Waits for all that were sent, and fails unless just those arrived. */
    public void verify(long sent) throws InterruptedException {
        await(sent);
        Thread.sleep(50); // Room for a late duplicate.
        Child.check(count() == sent, "more arrived than were sent");
        for (long id = 0; id < sent; id++) {
            if ((seen.get((int) (id / Long.SIZE)) & (1L << id)) == 0) {
                throw new IllegalStateException("message " + id + " is missing");
            }
        }
    }
}
