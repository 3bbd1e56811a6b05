package io.saddlebag.internal.jms.session;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Where one thread waits to hear that it should look again. That thread clears it, looks, and then awaits it; any thread
 * may raise it.
 *
 * <p>Parking and unparking cost many times what a message does. So while messages follow each other closely the thread
 * yields for a moment before it parks. One long wait ends that, so an idle or slow consumer only parks.
 */
final class Wakeup {
    static final long FOREVER = Long.MAX_VALUE;

    private static final long YIELD_NANOS = 25_000;
    private static final long CLOSELY_NANOS = 100_000;

    private volatile boolean raised;
    private volatile @Nullable Thread sleeper;
    private boolean lastWaitWasShort;

    void raise() {
        raised = true;
        Thread parked = sleeper;
        if (parked != null) {
            LockSupport.unpark(parked);
        }
    }

    void clear() {
        if (raised) {
            raised = false;
        }
    }

    /** Returns when raised, interrupted or out of time, and now and then for no reason. */
    @SuppressWarnings("ThreadPriorityCheck") // Unlike a spin, a yield lets the sender have this core.
    void await(long nanos) {
        long start = System.nanoTime();
        if (lastWaitWasShort) {
            while (!raised && System.nanoTime() - start < YIELD_NANOS) {
                Thread.yield();
            }
            if (raised) {
                return;
            }
        }
        sleeper = Thread.currentThread();
        if (!raised) {
            if (nanos == FOREVER) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, nanos);
            }
        }
        sleeper = null;
        lastWaitWasShort = System.nanoTime() - start < CLOSELY_NANOS;
    }
}
