package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.system.Disk;
import io.saddlebag.internal.store.system.Loggers;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads each sealed segment through, once in a run: soon if it needs an {@link IndexFile}, and slowly if the start
 * replayed that in its place. Damage that it finds is set aside like any other. Guarded by the {@link Cleaner}'s lock.
 */
final class Scrubber {
    /** The wait after a seal, in which consumers who keep up spend the segment. */
    static final long SETTLE_NANOS = 100_000_000;

    /** The wait after a start, which has better uses for the disk. */
    static final long AFTER_START_NANOS = 1_000_000_000;

    private static final long REST_NANOS = 5_000_000;
    private static final long FIRST_SCRUB_NANOS = 10_000_000_000L;

    /** About 8 MB a second. */
    private static final long SCRUB_NANOS_PER_BYTE = 125;

    private static final int MOST_AT_STOP = 3;

    private final JournalContext context;
    private long scrubDueNanos;

    Scrubber(JournalContext context) {
        this.context = context;
        this.scrubDueNanos = context.clock().now() + FIRST_SCRUB_NANOS;
    }

    /**
     * Reads at most one segment, unless asked for all, and calls the cleaner back for the rest.
     *
     * @param cleaned whether the journal has just had its round of cleaning
     */
    void run(Journal journal, boolean cleaned, boolean all) {
        if (!context.directories().areLasting() || context.cleaner().isStopped()) {
            return;
        }
        List<Segment> segments = journal.index.segments();
        List<Segment> sealed = segments.subList(0, Math.max(0, segments.size() - 1));
        for (Segment segment : sealed) {
            segment.outlivedCleaning |= cleaned;
        }
        for (Segment segment : sealed) {
            if (!isPending(journal, segment)) {
                continue;
            }
            long wait =
                    segment.indexed && !all ? scrubDueNanos - context.clock().now() : 0;
            if (wait > 0) {
                context.cleaner().runWithin(wait);
                continue;
            }
            scrub(segment);
            if (!all) {
                context.cleaner().runWithin(REST_NANOS);
                return;
            }
        }
    }

    /** Writes the index files that the newest sealed segments lack. It leaves the rest, so that a stop stays quick. */
    void indexNewest(Journal journal) {
        List<Segment> segments = journal.index.segments();
        for (int i = Math.max(0, segments.size() - 1 - MOST_AT_STOP); i < segments.size() - 1; i++) {
            Segment segment = segments.get(i);
            if (!segment.indexed && isPending(journal, segment)) {
                scrub(segment);
            }
        }
    }

    private boolean isPending(Journal journal, Segment segment) {
        return !segment.scrubbed && !segment.damaged && !segment.retired && isWanted(journal, segment);
    }

    /** No index is written for a segment that is about to go, or into room that messages need. */
    private boolean isWanted(Journal journal, Segment segment) {
        if (segment.indexed) {
            return true;
        }
        return (segment.outlivedCleaning || journal.index.candidate(segment).liveBytes() >= segment.length / 4)
                && context.space().trouble() == null
                && context.disk().usableBytes(journal.directory) > 2L * segment.length;
    }

    private void scrub(Segment segment) {
        segment.scrubbed = true; // Whatever goes wrong, it is not tried again before the next start.
        try {
            if (segment.indexed) {
                scrubDueNanos = context.clock().now() + segment.length * SCRUB_NANOS_PER_BYTE;
                scan(segment, null);
            } else {
                writeIndex(segment);
            }
        } catch (IOException e) {
            Loggers.STORE.warn("Cannot {} {}: {}", segment.indexed ? "verify" : "index", segment.path, e.toString());
        }
    }

    private void writeIndex(Segment segment) throws IOException {
        Disk disk = context.disk();
        disk.delete(segment.indexPath());
        try (Disk.Handle file = disk.openToWrite(segment.indexPath())) {
            IndexFile.Writer writer = new IndexFile.Writer(file, segment);
            scan(segment, writer);
            if (!segment.damaged) {
                writer.finish();
                segment.indexed = true;
            }
        } finally {
            if (!segment.indexed) {
                disk.delete(segment.indexPath());
            }
        }
    }

    private void scan(Segment segment, IndexFile.@Nullable Writer writer) throws IOException {
        Findings findings = new Findings(writer);
        try (Disk.Handle file = context.disk().openToRead(segment.path)) {
            SegmentFormat.Header header = SegmentFormat.readHeader(file, segment.path, segment.number);
            if (header == null || header.sealedLength() != segment.length) {
                findings.damaged(segment, 0, "the file's header is damaged");
            } else if (file.length() < segment.length) {
                findings.damaged(segment, (int) file.length(), "the rest of the file is missing");
            } else {
                RecordWindow window = new RecordWindow(file, segment.path, segment.length, segment.salt);
                new SegmentScanner(window, segment, segment.length, findings).scan(true);
            }
        }
    }

    private final class Findings implements SegmentScanner.RecordSink {
        private final IndexFile.@Nullable Writer writer;

        Findings(IndexFile.@Nullable Writer writer) {
            this.writer = writer;
        }

        @Override
        public void apply(LogRecord record, Segment segment, int offset, int length) throws IOException {
            if (writer != null) {
                writer.add(record, new RecordLocation(segment, offset, length));
            }
        }

        @Override
        public boolean isCommitted(long transaction) {
            return true;
        }

        @Override
        public void damaged(Segment segment, int offset, String what) {
            // The first is enough: setting the file aside names each record that is lost.
            if (!segment.damaged) {
                segment.damaged = true;
                Loggers.STORE.error(
                        "The journal is corrupt: {}. The file is set aside", new Damage(segment.path, offset, what));
                context.cleaner().runWithin(0);
            }
        }

        @Override
        public void torn(Segment segment, int offset, String what) {
            damaged(segment, offset, what);
        }
    }
}
