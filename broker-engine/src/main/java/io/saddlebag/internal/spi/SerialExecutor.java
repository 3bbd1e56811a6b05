package io.saddlebag.internal.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs one connection's tasks one at a time, in order, on a shared pool. Thread-safe. */
public final class SerialExecutor implements Executor {
    /** A busy connection gives up its worker after this many tasks. */
    private static final int TASKS_PER_TURN = 256;

    /** Set during a turn, to what its thread is to do afterwards. */
    private static final ThreadLocal<@Nullable List<Runnable>> AFTER_TURN = new ThreadLocal<>();

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Executor pool;
    private final Runnable endOfTurn;

    public SerialExecutor(Executor pool, Runnable endOfTurn) {
        this.pool = pool;
        this.endOfTurn = endOfTurn;
    }

    /**
     * Leaves work to this thread, for when its turn is over and another thread can take the connection's next. Returns
     * false if this thread is not in a turn.
     */
    public static boolean afterTurn(Runnable work) {
        List<Runnable> later = AFTER_TURN.get();
        return later != null && later.add(work);
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        schedule();
    }

    private void schedule() {
        if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
            pool.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        List<Runnable> later = new ArrayList<>(0);
        AFTER_TURN.set(later);
        try {
            Runnable task;
            for (int i = 0; i < TASKS_PER_TURN && (task = tasks.poll()) != null; i++) {
                task.run();
            }
            endOfTurn.run();
        } finally {
            AFTER_TURN.set(null);
            scheduled.set(false);
            if (!tasks.isEmpty()) {
                schedule();
            }
        }
        later.forEach(Runnable::run);
    }
}
