package io.saddlebag.internal.queue;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bytes in use against a limit. It only counts; flow control decides. Thread-safe. */
public final class Budget {
    private final AtomicLong used = new AtomicLong();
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
        used.addAndGet(bytes);
        if (parent != null) {
            parent.charge(bytes);
        }
    }

    public void release(long bytes) {
        charge(-bytes);
        onRelease.run();
    }

    public long used() {
        return used.get();
    }

    public long limit() {
        return limit;
    }

    public boolean isFull() {
        return used() >= limit;
    }

    /** Whether this many more bytes stay within a percentage of this limit and of its parent's. */
    public boolean fits(long bytes, int percent) {
        return used() + bytes <= limit * (percent / 100.0) && (parent == null || parent.fits(bytes, percent));
    }
}
