package io.saddlebag.internal.store.journal;

/**
 * Lets the committers that a write has just released catch the next one. Without it busy committers settle into two
 * groups that take turns, and each sync carries half of them. A lone committer never waits, and the leader gives up
 * once as much time has passed as the last write took.
 *
 * <p>The {@link CommitQueue}'s lock guards all but {@link #await}, which only its leader calls.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Written only under that lock.
final class Gathering {
    private static final long LONGEST_NANOS = 500_000;

    private volatile int present;
    private int expected;
    private long endNanos;

    void arrived() {
        present++;
    }

    void left() {
        present--;
    }

    /** A write that took so long has ended, and released so many committers. */
    void begin(int released, long writeNanos) {
        expected = present + released;
        endNanos = System.nanoTime() + Math.min(writeNanos, LONGEST_NANOS);
    }

    boolean isComplete() {
        return present >= expected || System.nanoTime() - endNanos >= 0;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Those who are awaited need this core, and a park would outlast them.
    void await() {
        while (!isComplete()) {
            Thread.yield();
        }
    }
}
