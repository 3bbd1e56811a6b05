package io.saddlebag.internal.store.journal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.internal.store.system.NanoClock;

/**
 * Lets a committer that waits for a quick write yield a few times before it parks. Where committers outnumber the cores
 * they then take turns until the write ends, and nobody has to wake them. Elsewhere the yields are soon spent, at about
 * the cost of one wake-up. Thread-safe.
 *
 * <p>A thread that computes keeps a yielded core for milliseconds, though it would give way to one that is woken. So
 * such slow yields may take only a small share of the time, and beyond that committers park at once.
 */
final class CommitYields {
    private static final int YIELDS_PER_COMMIT = 32;
    private static final long QUICK_WRITE_NANOS = 400_000;
    private static final long SLOW_YIELD_NANOS = 500_000;

    /** Slow yields may take one part in this many. */
    private static final int PARTS = 25;

    /** How far they may run ahead of their share, so that one pause of the collector changes nothing. */
    private static final long CREDIT_NANOS = 200_000_000;

    private final NanoClock clock;
    private volatile boolean writesAreQuick;

    /** When the slow yields so far will be within their share. Written under this object's lock. */
    private volatile long paidOffNanos;

    /** The end of the last slow yield. Those of several threads count once where they overlap. */
    @GuardedBy("this")
    private long countedUntilNanos;

    CommitYields(NanoClock clock) {
        this.clock = clock;
        paidOffNanos = clock.now();
        countedUntilNanos = paidOffNanos;
    }

    void writeTook(long nanos) {
        writesAreQuick = nanos < QUICK_WRITE_NANOS;
    }

    /**
     * Yields once, or returns false if the committer should park.
     *
     * @param earlier how often it has yielded for this commit
     */
    @SuppressWarnings("ThreadPriorityCheck") // Unlike a spin, a yield lets the other committers have this core.
    boolean tryYield(int earlier) {
        long start = clock.now();
        if (earlier >= YIELDS_PER_COMMIT || !writesAreQuick || paidOffNanos - start > CREDIT_NANOS) {
            return false;
        }
        Thread.yield();
        long end = clock.now();
        if (end - start > SLOW_YIELD_NANOS) {
            chargeSlowYield(start, end);
        }
        return true;
    }

    private synchronized void chargeSlowYield(long start, long end) {
        long lost = Math.min(end - start, end - countedUntilNanos);
        if (lost > 0) {
            countedUntilNanos = end;
            paidOffNanos = end + Math.max(0, paidOffNanos - end) + PARTS * Math.min(lost, CREDIT_NANOS);
        }
    }
}
