package io.saddlebag.internal.console.watch;

import io.saddlebag.admin.Counters;

/** How one destination, or the whole broker, is moving. Its {@link Watcher}'s lock guards it. */
final class Trend {
    private static final double SMOOTHING_MILLIS = 5000;
    private static final long MARK_MILLIS = 20_000;
    private static final int MARKS_A_MINUTE = 3;

    private long time;
    private long enqueued;
    private long dequeued;
    private long expired;
    private double enqueueRate;
    private double dequeueRate;
    private double expiryRate;
    private long markTime;
    private long markSize;
    private int risingMarks;

    Trend(long time, Counters counters) {
        markTime = time;
        markSize = counters.queueSize();
        remember(time, counters);
    }

    void add(long now, Counters counters) {
        long elapsed = now - time;
        enqueueRate = smooth(enqueueRate, counters.enqueueCount() - enqueued, elapsed);
        dequeueRate = smooth(dequeueRate, counters.dequeueCount() - dequeued, elapsed);
        expiryRate = smooth(expiryRate, counters.expiredCount() - expired, elapsed);
        if (counters.queueSize() == 0 || now - markTime >= MARK_MILLIS) {
            risingMarks = counters.queueSize() > markSize ? risingMarks + 1 : 0;
            markTime = now;
            markSize = counters.queueSize();
        }
        remember(now, counters);
    }

    Rates rates() {
        return new Rates(round(enqueueRate), round(dequeueRate), round(expiryRate), risingMarks >= MARKS_A_MINUTE);
    }

    private void remember(long now, Counters counters) {
        time = now;
        enqueued = counters.enqueueCount();
        dequeued = counters.dequeueCount();
        expired = counters.expiredCount();
    }

    /** A counter that went back was reset, which is no movement. */
    private static double smooth(double rate, long change, long elapsed) {
        double latest = Math.max(0, change) * 1000.0 / elapsed;
        return latest + (rate - latest) * Math.exp(-elapsed / SMOOTHING_MILLIS);
    }

    private static double round(double rate) {
        return Math.round(rate * 100) / 100.0;
    }
}
