package io.saddlebag.benchmarks.scale;

import io.saddlebag.benchmarks.child.Child;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/**
 * The CPU time of some threads over a window, those that end in it included. Linux only.
 *
 * <p>The JVM forgets a thread's time when the thread ends, so the kernel is asked instead. A thread's last act is to
 * take its own monitor and wake those who join it. While that monitor is held, the kernel still has the thread.
 */
final class ThreadCpu {
    /** How the names of the broker's own threads start. */
    static final String BROKER_THREADS = "saddlebag-";

    private ThreadCpu() {}

    /**
     * Fails rather than leave a thread out, as when one both starts and ends in the window.
     *
     * @param prefix how the threads' names start; the kernel keeps only 15 characters
     */
    static long nanosDuring(String prefix, Child.Task window) throws Exception {
        Set<Thread> old = Thread.getAllStackTraces().keySet();
        long startsBefore = threadStarts();
        List<Thread> measured = old.stream()
                .filter(thread -> thread.getName().startsWith(prefix))
                .toList();
        return holding(measured, () -> {
            Map<Path, Long> before = nanosByTask(prefix);
            window.run();
            Map<Path, Long> after = nanosByTask(prefix);
            long newAndAlive = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> !old.contains(thread))
                    .count();
            Child.check(
                    threadStarts() - startsBefore == newAndAlive
                            && after.keySet().containsAll(before.keySet()),
                    "a thread ended before its CPU time could be read");
            return sum(after) - sum(before);
        });
    }

    private static long holding(List<Thread> threads, Callable<Long> work) throws Exception {
        if (threads.isEmpty()) {
            return work.call();
        }
        synchronized (threads.get(0)) {
            return holding(threads.subList(1, threads.size()), work);
        }
    }

    private static long threadStarts() {
        return ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    }

    private static Map<Path, Long> nanosByTask(String prefix) throws IOException {
        Map<Path, Long> nanos = new HashMap<>();
        try (DirectoryStream<Path> tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks) {
                try {
                    if (Files.readString(task.resolve("comm")).startsWith(prefix)) {
                        String statistics = Files.readString(task.resolve("schedstat"));
                        nanos.put(task, Long.parseLong(statistics.substring(0, statistics.indexOf(' '))));
                    }
                } catch (IOException e) {
                    // The JVM's own threads come and go.
                    if (Files.exists(task)) {
                        throw e;
                    }
                }
            }
        }
        return nanos;
    }

    private static long sum(Map<Path, Long> nanos) {
        return nanos.values().stream().mapToLong(Long::longValue).sum();
    }
}
