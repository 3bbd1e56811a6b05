package io.saddlebag.internal.time;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The wall clock, with one thread that starts when the first task arrives. */
public final class SystemTimer implements Timer {
    /** Sleeps are measured on another clock, so a step of the wall clock is noticed only on waking. */
    private static final long LONGEST_SLEEP_MILLIS = 10_000;

    private final Agenda agenda = new Agenda();
    private final String threadName;

    @GuardedBy("this")
    private @Nullable Thread thread;

    public SystemTimer(String threadName) {
        this.threadName = threadName;
    }

    @Override
    public long now() {
        return System.currentTimeMillis();
    }

    @Override
    public synchronized Alarm at(long time, Runnable task) {
        boolean first = time < agenda.nextTime();
        Alarm alarm = agenda.add(time, task);
        if (thread == null) {
            thread = new Thread(this::runTasks, threadName);
            thread.setDaemon(true);
            thread.start();
        } else if (first) {
            LockSupport.unpark(thread);
        }
        return alarm;
    }

    private void runTasks() {
        while (isCurrent()) {
            long now = now();
            Agenda.Item item = agenda.takeDue(now);
            if (item == null) {
                long sleep = Math.min(agenda.nextTime() - now, LONGEST_SLEEP_MILLIS);
                LockSupport.parkNanos(this, TimeUnit.MILLISECONDS.toNanos(sleep));
                Thread.interrupted(); // A stray interrupt would turn every later sleep into a spin.
                continue;
            }
            try {
                item.task.run();
            } catch (RuntimeException | Error e) {
                LoggerFactory.getLogger(SystemTimer.class).error("A timed task failed", e);
            }
        }
    }

    private synchronized boolean isCurrent() {
        return Thread.currentThread().equals(thread);
    }

    @Override
    public void close() {
        Thread stopping;
        synchronized (this) {
            stopping = thread;
            thread = null;
            agenda.clear();
        }
        if (stopping != null && !stopping.equals(Thread.currentThread())) {
            LockSupport.unpark(stopping);
            try {
                stopping.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
