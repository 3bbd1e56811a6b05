package io.saddlebag.internal.queue;

import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Bytes in use against a limit. It only counts; flow control decides. Thread-safe.
 *
 * <p>Producers charge and consumers release, each on a cache line of their own. A producer judges by the releases that it
 * last saw, and looks at the consumers' line only when that would refuse it, so the answers are exact.
 */
public final class Budget {
    private static final int LONGS_PER_LINE = 8;
    private static final int CHARGED = LONGS_PER_LINE - 2;
    private static final int RELEASES_SEEN = CHARGED + 1;
    private static final int RELEASED = RELEASES_SEEN + LONGS_PER_LINE;

    private final AtomicLongArray totals = new AtomicLongArray(RELEASED + LONGS_PER_LINE);
    private final long limit;
    private final @Nullable Budget parent;
    private final Runnable onRelease;

    public Budget(long limit, Runnable onRelease) {
        this(limit, null, onRelease);
    }

    private Budget(long limit, @Nullable Budget parent, Runnable onRelease) {
        this.limit = limit;
        this.parent = parent;
        this.onRelease = onRelease;
    }

    /** A share of this budget: what is charged to it is charged here too. */
    public Budget child(long limit) {
        return new Budget(limit, this, onRelease);
    }

    public void charge(long bytes) {
        add(CHARGED, bytes);
    }

    public void release(long bytes) {
        add(RELEASED, bytes);
        onRelease.run();
    }

    /** Reads until no release has come in between, so that both totals are of one moment. */
    public long used() {
        while (true) {
            long released = totals.get(RELEASED);
            long charged = totals.get(CHARGED);
            if (totals.get(RELEASED) == released) {
                return charged - released;
            }
        }
    }

    public long limit() {
        return limit;
    }

    public boolean isFull() {
        return !usesAtMost(limit - 1);
    }

    /** Whether this many more bytes stay within a percentage of this limit and of its parent's. */
    public boolean fits(long bytes, int percent) {
        return usesAtMost((long) (limit * (percent / 100.0)) - bytes)
                && (parent == null || parent.fits(bytes, percent));
    }

    private boolean usesAtMost(long bytes) {
        // Read before the charges, so that the difference can only be too high.
        long releasesSeen = totals.get(RELEASES_SEEN);
        if (totals.get(CHARGED) - releasesSeen <= bytes) {
            return true;
        }
        totals.setRelease(RELEASES_SEEN, totals.get(RELEASED));
        return used() <= bytes;
    }

    private void add(int total, long bytes) {
        totals.addAndGet(total, bytes);
        if (parent != null) {
            parent.add(total, bytes);
        }
    }
}
