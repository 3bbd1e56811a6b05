package io.saddlebag.benchmarks.launch;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Undoes what the launcher has started, newest first, if it is stopped halfway. */
final class Cleanup {
    private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll));
    }

    private Cleanup() {}

    static synchronized void add(AutoCloseable resource) {
        OPEN.push(resource);
    }

    static synchronized void remove(AutoCloseable resource) {
        OPEN.remove(resource);
    }

    private static synchronized void closeAll() {
        for (AutoCloseable resource : List.copyOf(OPEN)) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println("Could not clean up: " + e);
            }
        }
    }
}
