package io.saddlebag.internal.time;

/** The broker's clock and the one timer that runs on it. Tasks run one at a time, in the order of their times. */
public interface Timer extends AutoCloseable {
    /** Epoch milliseconds. */
    long now();

    /** Runs the task once the clock has reached the time, and never within this call. */
    Alarm at(long time, Runnable task);

    /** Forgets all waiting tasks and waits for a running one. The timer may be used again afterwards. */
    @Override
    void close();

    /** A task that waits for its time. */
    interface Alarm {
        /** Does nothing if the task has started. */
        void cancel();
    }

    /** Adds a delay to a time, stopping at the end of time instead of wrapping round. */
    static long plus(long time, long delay) {
        long sum = time + delay;
        return delay > 0 && sum < time ? Long.MAX_VALUE : sum;
    }
}
