package io.saddlebag.internal.queue;

import io.saddlebag.internal.time.Timer;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a queue for its next delayed message or expiry sweep, and not otherwise, so idle queues cost no time. Sweeps
 * fall on whole periods from the queue's start. Delays are on the steady clock, and sweeps on the wall clock, as
 * expirations are. Guarded by the queue's lock.
 */
final class QueueAlarm {
    private final Timer timer;
    private final Runnable task;
    private final long origin;
    private final long period;

    private long nextSweep = Long.MAX_VALUE;
    private long setFor = Long.MAX_VALUE;
    private Timer.@Nullable Alarm delayAlarm;
    private Timer.@Nullable Alarm sweepAlarm;

    /** The origin is the queue's start on the steady clock. A period of 0 means no sweeps. */
    QueueAlarm(Timer timer, long origin, long period, Runnable task) {
        this.timer = timer;
        this.task = task;
        this.origin = origin;
        this.period = period;
    }

    void ringBy(long time) {
        if (time < setFor) {
            Timer.Alarm sooner = timer.atSteady(time, task);
            cancel(delayAlarm);
            delayAlarm = sooner;
            setFor = time;
        }
    }

    boolean awaitsDelay() {
        return setFor != Long.MAX_VALUE;
    }

    /** Whether it is set for a delay that has yet to end. */
    boolean isAhead(long steady) {
        return awaitsDelay() && setFor > steady;
    }

    /** Makes sure of a sweep at the first whole period after this expiration. */
    void sweepAfter(long expiration, long now) {
        if (period > 0 && expiration < nextSweep - period) {
            // The caller may have read the clock before this queue was made, as recovery does.
            long start = timer.toWall(origin);
            long from = Math.max(expiration, Math.max(now, start));
            sweepBy(Timer.plus(from, period - Math.floorMod(from - start, period)));
        }
    }

    void sweepBy(long time) {
        if (time < nextSweep) {
            Timer.Alarm sooner = timer.at(time, task);
            cancel(sweepAlarm);
            sweepAlarm = sooner;
            nextSweep = time;
        }
    }

    /** Takes note that it has rung, and returns whether a sweep is due. */
    boolean rang(long now) {
        long planned = nextSweep;
        cancel();
        if (planned > now) {
            sweepBy(planned);
        }
        return planned <= now;
    }

    void cancel() {
        cancel(delayAlarm);
        cancel(sweepAlarm);
        delayAlarm = null;
        sweepAlarm = null;
        setFor = Long.MAX_VALUE;
        nextSweep = Long.MAX_VALUE;
    }

    private static void cancel(Timer.@Nullable Alarm alarm) {
        if (alarm != null) {
            alarm.cancel();
        }
    }
}
