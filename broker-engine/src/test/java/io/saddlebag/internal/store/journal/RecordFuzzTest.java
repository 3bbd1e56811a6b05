package io.saddlebag.internal.store.journal;

import static io.saddlebag.internal.store.Changes.add;
import static io.saddlebag.internal.store.Changes.body;
import static io.saddlebag.internal.store.Changes.bodyOf;
import static io.saddlebag.internal.store.Changes.declare;
import static io.saddlebag.internal.store.Changes.put;
import static io.saddlebag.internal.store.Changes.queue;
import static io.saddlebag.internal.store.Changes.remove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.admin.StoreFile;
import io.saddlebag.config.JournalSettings;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovered;
import io.saddlebag.internal.store.codec.Decoder;
import io.saddlebag.internal.store.codec.Encoder;
import io.saddlebag.internal.store.system.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Damages a stopped store in every place and in many ways. Whatever is lost is reported, and no wrong body is read. */
class RecordFuzzTest {
    private static final JournalSettings STRICT = Settings.segmentsOf(4096).build();
    private static final JournalSettings SALVAGE =
            STRICT.toBuilder().salvage(true).build();
    private static final Holder A = queue(1, "a");
    private static final Holder B = queue(2, "b");
    private static final int SIZE = 60;

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final Random random = new Random(1);
    private final Map<Path, byte[]> files = new TreeMap<>();
    private Model whole;

    @BeforeEach
    void fill() throws IOException {
        SimulatedDisk disk = new SimulatedDisk(0);
        try (JournalStore store = disk.store(STRICT, Long.MAX_VALUE)) {
            Recovered.open(store);
            store.commit(List.of(declare(A), declare(B), put("s", "n", "v")));
            for (long key = 10; key < 70; key += 3) {
                store.commit(List.of(add(key, SIZE, A), add(key + 1, SIZE, A, B), add(key + 2, SIZE, B)));
                store.commit(List.of(remove(A, key - 3), new Change.Update(B, key + 1, 1, 2)));
            }
            for (StoreFile file : store.files()) {
                files.put(file.path(), new byte[0]);
            }
        }
        for (Path path : List.copyOf(files.keySet())) {
            try (Disk.Handle file = disk.openToRead(path)) {
                files.put(path, new byte[(int) file.length()]);
                file.read(0, files.get(path), 0, files.get(path).length);
            }
        }
        whole = read(disk, STRICT);
    }

    @Test
    void oneFlippedBitIsAlwaysNoticedOrHarmlessAndCostsAtMostOneMessage() throws IOException {
        int refusals = 0;
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            for (int at = 0; at < file.getValue().length; at += at < 120 ? 1 : 1 + random.nextInt(40)) {
                byte[] bytes = file.getValue().clone();
                bytes[at] ^= (byte) (1 << random.nextInt(8));
                SimulatedDisk disk = diskWith(file.getKey(), bytes);
                if (isRefused(disk)) {
                    refusals++;
                    Set<Long> lost = keys(whole);
                    lost.removeAll(keys(salvage(disk)));
                    assertThat(lost).as("lost to %s at %d", file.getKey(), at).hasSizeLessThan(2);
                }
            }
        }
        assertThat(refusals).isGreaterThan(500);
    }

    @Test
    void aHolderIdThatIsNotPositiveIsDamageWhateverTheChecksumSays() {
        Holder bad = queue(-5, "a");
        for (EncodedRecord record : List.of(
                RecordCodec.encode(new LogRecord.Declare(bad)), RecordCodec.encode((Change.Add) add(10, bad, B)))) {
            assertThatThrownBy(() -> RecordCodec.decode(record.bytes(), 0, record.length()))
                    .hasMessageContaining("corrupt");
        }
    }

    @Test
    void anyDamageToAnOlderFileIsNoticedAndCanBeSalvaged() throws IOException {
        List<Path> older = List.copyOf(files.keySet()).subList(0, files.size() - 1);
        for (int round = 0; round < 300; round++) {
            Path path = older.get(random.nextInt(older.size()));
            byte[] bytes = files.get(path).clone();
            int at = round % 10 == 0 ? 0 : random.nextInt(bytes.length);
            int length = 1 + random.nextInt(Math.min(900, bytes.length - at));
            switch (round % 4) {
                case 0 -> Arrays.fill(bytes, at, at + length, (byte) (round % 8 == 0 ? 0 : -1));
                case 1 -> System.arraycopy(body(round, length), 0, bytes, at, length);
                case 2 -> System.arraycopy(bytes, random.nextInt(bytes.length - length + 1), bytes, at, length);
                default -> bytes = Arrays.copyOf(bytes, at);
            }
            SimulatedDisk disk = diskWith(path, bytes);
            if (isRefused(disk)) {
                salvage(disk);
            }
        }
    }

    @Test
    void nonsenseBehindAValidChecksumFailsOnlyAsCorruption() throws IOException {
        Path path = files.keySet().iterator().next();
        int refusals = 0;
        for (int round = 0; round < 1500; round++) {
            byte[] bytes = files.get(path).clone();
            int at = SegmentFormat.HEADER_BYTES;
            for (int skip = random.nextInt(14); skip > 0; skip--) {
                at += RecordCodec.HEADER_BYTES + Decoder.int32At(bytes, at);
            }
            int length = Decoder.int32At(bytes, at);
            int content = at + RecordCodec.HEADER_BYTES;
            bytes[content + random.nextInt(Math.min(length, 40))] = (byte) random.nextInt(round % 2 == 0 ? 12 : 256);
            Encoder.int32At(bytes, content - Integer.BYTES, SegmentFormat.checksum(bytes, content, length));
            try (JournalStore store = diskWith(path, bytes).store(round % 3 == 0 ? SALVAGE : STRICT, Long.MAX_VALUE)) {
                Recovered.open(store).entries(A).forEach(entry -> store.read(A, entry.key()));
            } catch (BrokerException e) {
                assertThat(e.reason()).as(e.getMessage()).isEqualTo(Reason.STORE_CORRUPT);
                refusals++;
            }
        }
        assertThat(refusals).isGreaterThan(100);
    }

    private boolean isRefused(SimulatedDisk disk) {
        try {
            assertThat(read(disk, STRICT)).isEqualTo(whole);
            return false;
        } catch (BrokerException e) {
            assertThat(e).hasMessageContainingAll("corrupt", "offset");
            return true;
        }
    }

    private Model salvage(SimulatedDisk disk) {
        Model salvaged = read(disk, SALVAGE);
        disk.cutPower();
        assertThat(read(disk, STRICT)).isEqualTo(salvaged);
        return salvaged;
    }

    private static Model read(SimulatedDisk disk, JournalSettings settings) {
        try (JournalStore store = disk.store(settings, Long.MAX_VALUE)) {
            Recovered recovered = Recovered.open(store);
            for (Holder holder : recovered.holders.values()) {
                assertThat(recovered.keys(holder))
                        .allMatch(key -> Arrays.equals(bodyOf(store.read(holder, key)), body(key, SIZE)));
            }
            return Model.of(recovered);
        }
    }

    private static Set<Long> keys(Model model) {
        Set<Long> keys = new TreeSet<>();
        model.entries().values().forEach(own -> keys.addAll(own.keySet()));
        return keys;
    }

    private SimulatedDisk diskWith(Path changed, byte[] content) throws IOException {
        SimulatedDisk disk = new SimulatedDisk(0);
        disk.createDirectories(changed.getParent());
        for (Path path : files.keySet()) {
            byte[] bytes = path.equals(changed) ? content : files.get(path);
            try (Disk.Handle file = disk.openToWrite(path)) {
                file.write(0, bytes, 0, bytes.length);
                file.sync();
            }
        }
        disk.syncDirectory(changed.getParent());
        return disk;
    }
}
