package io.saddlebag.internal.console.watch;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The figures of the JVM and its host. One that this system does not give is empty. */
public final class Machine {
    private static final Path PROCESS_IO = Path.of("/proc/self/io");

    private final MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    private final List<String> io = readIo();
    private final @Nullable FileStore disk;

    /** The disk is the one that holds this directory. */
    public Machine(@Nullable Path dataDirectory) {
        disk = diskOf(dataDirectory);
    }

    public long heapUsed() {
        return heap.getUsed();
    }

    public long heapMax() {
        return Math.max(heap.getMax(), heap.getCommitted());
    }

    public long gcCount() {
        return sumOverCollectors(GarbageCollectorMXBean::getCollectionCount);
    }

    public Duration gcTime() {
        return Duration.ofMillis(sumOverCollectors(GarbageCollectorMXBean::getCollectionTime));
    }

    public int threads() {
        return ManagementFactory.getThreadMXBean().getThreadCount();
    }

    public Optional<Long> diskFree() {
        return ofDisk(FileStore::getUsableSpace);
    }

    public Optional<Long> diskTotal() {
        return ofDisk(FileStore::getTotalSpace);
    }

    /** What the whole process has read from storage. */
    public Optional<Long> diskReadBytes() {
        return ofIo("read_bytes:");
    }

    /** What the whole process has written to storage. */
    public Optional<Long> diskWrittenBytes() {
        return ofIo("write_bytes:");
    }

    private static long sumOverCollectors(ToLongFunction<GarbageCollectorMXBean> figure) {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(collector -> Math.max(0, figure.applyAsLong(collector)))
                .sum();
    }

    @FunctionalInterface
    private interface DiskFigure {
        long of(FileStore disk) throws IOException;
    }

    private Optional<Long> ofDisk(DiskFigure figure) {
        try {
            return disk == null ? Optional.empty() : Optional.of(figure.of(disk));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private Optional<Long> ofIo(String label) {
        return io.stream()
                .filter(line -> line.startsWith(label))
                .map(line -> Long.parseLong(line.substring(label.length()).strip()))
                .findFirst();
    }

    private static @Nullable FileStore diskOf(@Nullable Path directory) {
        try {
            return directory == null ? null : Files.getFileStore(directory);
        } catch (IOException absent) {
            return null;
        }
    }

    private static List<String> readIo() {
        try {
            return Files.readAllLines(PROCESS_IO);
        } catch (IOException notLinux) {
            return List.of();
        }
    }
}
