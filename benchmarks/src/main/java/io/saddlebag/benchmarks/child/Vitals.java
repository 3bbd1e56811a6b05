package io.saddlebag.benchmarks.child;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What this process uses. Linux only. */
public final class Vitals {
    private Vitals() {}

    /** The heap in use after a full collection, which this runs. */
    public static double liveHeapMib() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum()
                / (double) (1 << 20);
    }

    public static int threads() {
        return Thread.getAllStackTraces().size();
    }

    public static long openFiles() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
            return files.count();
        }
    }

    public static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    /** The bytes in a directory's files, which may come and go meanwhile. */
    public static long bytesIn(File directory) {
        File[] files = directory.listFiles();
        return files == null
                ? directory.length()
                : Stream.of(files).mapToLong(Vitals::bytesIn).sum();
    }
}
