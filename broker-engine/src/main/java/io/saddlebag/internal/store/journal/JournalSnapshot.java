package io.saddlebag.internal.store.journal;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.spi.Directories;
import io.saddlebag.internal.store.Snapshot;
import io.saddlebag.internal.store.system.Disk;
import io.saddlebag.internal.store.system.LocalDisk;
import io.saddlebag.internal.store.system.Loggers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * The segments of all journals, and their lengths, between two writes. What is confirmed in a segment never changes, so
 * they are copied with no lock, and need only be kept from the cleaner meanwhile.
 *
 * <p>Each copy is sealed, and each journal ends in a new segment that lists them. So a replay finds any file of a backup
 * that is missing or cut short, where a live journal's end would pass for a torn tail.
 */
final class JournalSnapshot implements Snapshot {
    /** Synced at a time, so that the broker's own syncs never queue behind much. */
    private static final int CHUNK_BYTES = 1 << 20;

    /** While the broker is writing, the copy rests this many times as long as it has worked. */
    private static final int REST_FACTOR = 3;

    private static final long LONGEST_REST_NANOS = 1_000_000_000;

    private final JournalContext context;
    private final Appender appender;
    private final Journal main;
    private final Runnable onClose;

    /** The main journal is last, so that the copy opens only once all the others are there. */
    private final List<JournalPart> journals = new ArrayList<>();

    private final Disk disk = new LocalDisk(true);
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private long copied;
    private long restedNanos;
    private long writesSeen;

    private record SegmentPart(Segment segment, int length) {}

    private record JournalPart(Journal journal, List<SegmentPart> segments, LogRecord.Checkpoint checkpoint) {}

    /** The caller holds the cleaner's lock and the write lock. */
    JournalSnapshot(JournalContext context, Journals all, Appender appender, Runnable onClose) {
        this.context = context;
        this.appender = appender;
        this.main = all.main();
        this.onClose = onClose;
        for (Journal journal : all.all()) {
            List<SegmentPart> segments = journal.index.segments().stream()
                    .filter(segment -> !segment.retired)
                    .map(segment -> new SegmentPart(segment, segment.length))
                    .toList();
            journals.add(new JournalPart(journal, segments, journal.index.checkpoint(null)));
        }
        Collections.reverse(journals);
        segments().forEach(part -> part.segment.awaitsBackup = true);
    }

    @Override
    public long bytes() {
        return segments().mapToLong(SegmentPart::length).sum();
    }

    @Override
    public void writeTo(Path target, LongConsumer progress) {
        Path parent = Objects.requireNonNull(target.getParent());
        Path partial = Path.of(target + ".partial-"
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        restedNanos = context.clock().now();
        writesSeen = writes();
        try {
            disk.createDirectories(partial);
            for (JournalPart journal : journals) {
                write(journal, partial, progress);
            }
            disk.rename(partial, target);
            disk.syncDirectory(parent);
        } catch (IOException e) {
            throw new BrokerException(BrokerException.Reason.STORE_FAILED, "Cannot back up to " + target + ": " + e, e);
        } finally {
            discard(partial);
        }
    }

    @Override
    public void close() {
        segments().forEach(part -> part.segment.awaitsBackup = false);
        appender.writeLock.lock();
        try {
            journals.forEach(part -> appender.askForCleaning(part.journal));
        } finally {
            appender.writeLock.unlock();
            onClose.run();
        }
    }

    private Stream<SegmentPart> segments() {
        return journals.stream().flatMap(journal -> journal.segments.stream());
    }

    private void write(JournalPart part, Path root, LongConsumer progress) throws IOException {
        Path directory = part.journal == main ? root : root.resolve(Journals.folderOf(part.journal.directory));
        disk.createDirectories(directory);
        long number = 0;
        CopyCheck check = new CopyCheck();
        for (SegmentPart segment : part.segments) {
            number = segment.segment.number;
            copy(segment, SegmentFormat.path(directory, number), check, progress);
        }
        List<EncodedRecord> opening = new ArrayList<>(List.of(RecordCodec.encode(part.checkpoint)));
        if (part.journal == main) {
            // Journals on other disks become folders of the backup, which must not point at the originals.
            for (JournalPart other : journals.subList(0, journals.size() - 1)) {
                String folder = Journals.folderOf(other.journal.directory);
                opening.add(RecordCodec.encode(new LogRecord.Value(Journals.LIST, folder, new byte[0])));
            }
        }
        int salt = ThreadLocalRandom.current().nextInt();
        int length = FrameWriter.lengthOf(opening) - RecordCodec.FRAME_BYTES;
        try (Disk.Handle out = disk.openToWrite(SegmentFormat.path(directory, number + 1))) {
            out.write(0, SegmentFormat.header(number + 1, salt), 0, SegmentFormat.HEADER_BYTES);
            LogRecord.Frame frame = new LogRecord.Frame(check.sequence + 1, 0, length);
            new FrameWriter().write(out, salt, SegmentFormat.HEADER_BYTES, frame, opening);
            out.sync();
        }
        disk.syncDirectory(directory);
    }

    private void copy(SegmentPart part, Path to, CopyCheck check, LongConsumer progress) throws IOException {
        Segment segment = part.segment;
        try (Disk.Handle in = context.disk().openToRead(segment.path);
                Disk.Handle out = disk.openToWrite(to)) {
            for (int at = 0; at < part.length; at += CHUNK_BYTES) {
                if (context.cleaner().isStopped()) {
                    throw new BrokerException(
                            BrokerException.Reason.UNAVAILABLE, "The broker stopped during the backup");
                }
                int length = Math.min(CHUNK_BYTES, part.length - at);
                in.read(at, chunk, 0, length);
                if (at == 0) {
                    byte[] seal = SegmentFormat.seal(segment.salt, part.length);
                    System.arraycopy(seal, 0, chunk, SegmentFormat.SEAL_AT, seal.length);
                }
                out.write(at, chunk, 0, length);
                out.sync();
                copied += length;
                progress.accept(copied);
                restIfBrokerIsBusy();
            }
            // A damaged backup must fail, or it would take the place of a good one.
            if (SegmentFormat.readHeader(out, to, segment.number) == null) {
                check.damaged(segment, 0, "the file's header is damaged");
            }
            Segment standIn = new Segment(segment.number, segment.path, segment.salt);
            new SegmentScanner(new RecordWindow(out, to, part.length, segment.salt), standIn, part.length, check)
                    .scan(true);
        }
        segment.awaitsBackup = false;
    }

    private void restIfBrokerIsBusy() {
        if (writes() != writesSeen) {
            LockSupport.parkNanos(
                    Math.min(LONGEST_REST_NANOS, REST_FACTOR * (context.clock().now() - restedNanos)));
            writesSeen = writes();
        }
        restedNanos = context.clock().now();
    }

    private long writes() {
        return context.counters().figures(0, 0, null).writes();
    }

    private static void discard(Path partial) {
        try {
            Directories.delete(partial);
        } catch (IOException e) {
            Loggers.STORE.warn("Cannot delete the unfinished backup {}", partial, e);
        }
    }

    /** Follows the scan of a journal's copies, and throws at the first damage. It builds no index. */
    private static final class CopyCheck implements SegmentScanner.RecordSink {
        long sequence;

        @Override
        public void apply(LogRecord record, Segment segment, int offset, int length) {
            if (record instanceof LogRecord.Frame frame) {
                sequence = frame.sequence();
            }
        }

        @Override
        public boolean isCommitted(long transaction) {
            return true;
        }

        @Override
        public void damaged(Segment segment, int offset, String what) {
            throw new BrokerException(
                    BrokerException.Reason.STORE_CORRUPT,
                    "No backup was made, since the journal is corrupt: " + new Damage(segment.path, offset, what));
        }

        @Override
        public void torn(Segment segment, int offset, String what) {
            damaged(segment, offset, what);
        }
    }
}
