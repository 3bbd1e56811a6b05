package io.saddlebag.internal.store.journal;

import static io.saddlebag.internal.store.Changes.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.StoreSettings;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovered;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run one store after another in a real directory. */
abstract class OnFiles {
    static final Holder A = queue(1, "a");
    static final Holder B = queue(2, "b");

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    @TempDir
    Path data;

    JournalStore store;
    Recovered recovered;

    /** The size and content of every file under the directory. */
    static Map<Path, String> snapshot(Path directory) throws IOException {
        Map<Path, String> files = new TreeMap<>();
        for (Path file : filesIn(directory, "")) {
            files.put(directory.relativize(file), HexFormat.of().formatHex(Files.readAllBytes(file)));
        }
        return files;
    }

    static List<Path> filesIn(Path directory, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(
                            path -> Files.isRegularFile(path) && path.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    static void copy(Path from, Path to) throws IOException {
        for (Path file : filesIn(from, "")) {
            Path target = to.resolve(from.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }

    static List<Long> keys(long first, long last) {
        return new ArrayList<>(LongStream.rangeClosed(first, last).boxed().toList());
    }

    static long threadsOf(String broker) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("saddlebag-" + broker + "-"))
                .count();
    }

    @AfterEach
    void closeStore() {
        if (store != null) {
            store.close();
        }
    }

    /** Closes the store that is open, if any, and opens another. */
    void open(StoreSettings settings) {
        open(settings, 1L << 30);
    }

    void open(StoreSettings settings, long limitBytes) {
        closeStore();
        store = (JournalStore) JournalStores.create(Settings.broker(data, settings, limitBytes));
        recovered = Recovered.open(store);
    }

    BrokerException refusalToOpen(StoreSettings settings) {
        BrokerException refusal = catchThrowableOfType(BrokerException.class, () -> open(settings));
        assertThat(refusal).as("the refusal").isNotNull();
        return refusal;
    }

    void commit(Change... batch) {
        store.commit(List.of(batch));
    }

    List<Path> segments() throws IOException {
        return filesIn(data, ".log");
    }

    long bytesOnDisk() {
        try {
            return filesIn(data, "").stream()
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        } catch (IOException | UncheckedIOException fileWentMeanwhile) {
            return Long.MAX_VALUE;
        }
    }
}
