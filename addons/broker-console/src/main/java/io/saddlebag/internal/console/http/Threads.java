package io.saddlebag.internal.console.http;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The server's threads. The JDK's server would wait for ever for a silent client, so a thread that is reading or writing
 * has a deadline, at which it is interrupted and its connection closes. Work in the broker has none.
 */
public final class Threads implements Executor, AutoCloseable {
    private static final int COUNT = 16;
    private static final int BACKLOG = 256;
    private static final ThreadLocal<@Nullable Deadline> CURRENT = new ThreadLocal<>();

    private final Duration patience;
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            COUNT, COUNT, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(BACKLOG), daemon("saddlebag-console"));
    private final ScheduledThreadPoolExecutor watchdog =
            new ScheduledThreadPoolExecutor(1, daemon("saddlebag-console-watchdog"));

    /** A client has this long to send its request, and as long again to take the response. */
    public Threads(Duration patience) {
        this.patience = patience;
        pool.allowCoreThreadTimeOut(true);
        watchdog.setRemoveOnCancelPolicy(true);
    }

    public static ThreadFactory daemon(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    @Override
    public void execute(Runnable exchange) {
        pool.execute(() -> {
            Deadline deadline = new Deadline();
            CURRENT.set(deadline);
            deadline.set();
            try {
                exchange.run();
            } finally {
                deadline.clear();
                CURRENT.remove();
            }
        });
    }

    /** Runs work that does not wait for the client. */
    static <T> T withoutDeadline(Supplier<T> work) {
        Deadline deadline = requireNonNull(CURRENT.get());
        deadline.clear();
        try {
            return work.get();
        } finally {
            deadline.set();
        }
    }

    @Override
    public void close() {
        pool.shutdown();
        watchdog.shutdownNow();
    }

    private final class Deadline {
        private final Thread thread = Thread.currentThread();

        @GuardedBy("this")
        private @Nullable ScheduledFuture<?> alarm;

        synchronized void set() {
            try {
                alarm = watchdog.schedule(this::ring, patience.toMillis(), TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException closed) {
                // The server has closed every connection, so there is nothing left to wait for.
            }
        }

        synchronized void clear() {
            if (alarm != null) {
                alarm.cancel(false);
                alarm = null;
            }
            Thread.interrupted();
        }

        private synchronized void ring() {
            if (alarm != null && alarm.getDelay(TimeUnit.MILLISECONDS) <= 0) {
                thread.interrupt();
            }
        }
    }
}
