package io.saddlebag.internal.time;

import java.time.Duration;
import java.time.Instant;

/** A timer for tests. Time stands still until {@link #advance} moves it, and tasks run on the thread that does so. */
public final class SteppedTimer implements Timer {
    private final Agenda agenda = new Agenda();
    private volatile long now;

    public SteppedTimer(Instant start) {
        now = start.toEpochMilli();
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Alarm at(long time, Runnable task) {
        return agenda.add(time, task);
    }

    /** Runs every task that falls due, each with the clock at its own time, and those that they add. */
    public synchronized void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("Time cannot go back: " + duration);
        }
        long end = Timer.plus(now, duration.toMillis());
        for (Agenda.Item item = agenda.takeDue(end); item != null; item = agenda.takeDue(end)) {
            now = Math.max(now, item.time);
            item.task.run();
        }
        now = end;
    }

    /** When the first waiting task is due, or {@link Long#MAX_VALUE} if there is none. */
    public long nextTaskTime() {
        return agenda.nextTime();
    }

    @Override
    public void close() {
        agenda.clear();
    }
}
