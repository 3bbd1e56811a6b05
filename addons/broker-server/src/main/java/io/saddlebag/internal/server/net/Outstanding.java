package io.saddlebag.internal.server.net;

import java.util.ArrayList;
import java.util.List;

/** Counts unfinished calls, so that a close or a commit can follow the last of them. Used on the connection's turn. */
public final class Outstanding {
    private int count;
    private List<Runnable> waiting = List.of();

    public int count() {
        return count;
    }

    public void begin() {
        count++;
    }

    public void end() {
        if (--count == 0 && !waiting.isEmpty()) {
            List<Runnable> tasks = waiting;
            waiting = List.of();
            tasks.forEach(Runnable::run);
        }
    }

    /** Runs a task now if no call is unfinished, or else when the last one ends. */
    public void whenIdle(Runnable task) {
        if (count == 0) {
            task.run();
            return;
        }
        if (waiting.isEmpty()) {
            waiting = new ArrayList<>();
        }
        waiting.add(task);
    }
}
