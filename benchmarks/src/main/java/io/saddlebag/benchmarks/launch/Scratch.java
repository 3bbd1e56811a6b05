package io.saddlebag.benchmarks.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary directory, under {@code TMPDIR} if that is set. Closing deletes it. */
public final class Scratch implements AutoCloseable {
    private final Path path;

    private Scratch(Path path) {
        this.path = path;
    }

    public static Scratch create() throws IOException {
        Path parent = Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
        if (Files.getFileStore(parent).type().equals("tmpfs")) {
            throw new IOException(
                    parent + " is in memory, where a sync costs nothing: set TMPDIR to a place on a disk");
        }
        Scratch scratch = new Scratch(
                Files.createTempDirectory(parent, "saddlebag-benchmark").toAbsolutePath());
        Cleanup.add(scratch);
        return scratch;
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
        Cleanup.remove(this);
        // The deletions reach the disk now, and not on the next run's time.
        new ProcessBuilder("sync", "-f", path.resolve("..").normalize().toString())
                .start()
                .onExit()
                .join();
    }
}
