package io.saddlebag.internal.store.journal;

import io.saddlebag.config.JournalSettings;
import io.saddlebag.internal.store.system.Disk;
import io.saddlebag.internal.store.system.WriteCounters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replays one journal's directory, verifying all that it reads and changing nothing. */
final class JournalLoader implements SegmentScanner.RecordSink {
    private static final int MOST_LISTED = 100_000;

    final Path directory;
    final JournalIndex index = new JournalIndex();

    private final Disk disk;
    private final VerifyReport verification;
    private final long committed;

    /** Files that a crash left before anything was written to them. */
    private final List<Path> unstarted = new ArrayList<>();

    /** Index files with no sealed segment. One could pass for that of a segment which is sealed later. */
    private final Set<Path> strayIndexes = new HashSet<>();

    private long[] neededSegments = new long[0];
    private @Nullable Segment last;
    private boolean torn;
    private boolean hasReserve;
    private LogRecord.Frame lastFrame = new LogRecord.Frame(0, 0, 0);
    private long lastTransaction;

    /** The number is that of the last transaction which the main journal has committed. */
    JournalLoader(Disk disk, Path directory, long committed, VerifyReport verification) {
        this.disk = disk;
        this.directory = directory;
        this.committed = committed;
        this.verification = verification;
    }

    JournalLoader load() throws IOException {
        List<String> names = disk.list(directory);
        hasReserve = names.contains(ReserveFile.NAME);
        List<Long> numbers = SegmentFormat.numbers(names);
        while (numbers.size() > 1 && isUnstarted(numbers)) {
            unstarted.add(SegmentFormat.path(directory, numbers.remove(numbers.size() - 1)));
        }
        for (String name : names) {
            if (SegmentFormat.isIndex(name)) {
                strayIndexes.add(directory.resolve(name));
            }
        }
        for (int i = 0; i < numbers.size(); i++) {
            load(numbers.get(i), i == numbers.size() - 1);
        }
        findMissing(new HashSet<>(numbers));
        if (numbers.isEmpty() && hasReserve) {
            verification.damage.add(new Damage(directory, 0, "all the journal's .log files are missing"));
        }
        return this;
    }

    boolean exists() {
        return last != null;
    }

    long lastTransaction() {
        return Math.max(lastTransaction, index.committed());
    }

    /** Notes that another journal went on after a commit which this one, the main one, does not have. */
    void lostCommit(long transaction) {
        if (last != null) {
            damaged(
                    last,
                    last.length,
                    "the write that committed transaction " + transaction + " across journals is lost");
        }
    }

    /** Makes the journal ready for writing, which cuts off a torn tail. */
    Journal resume(JournalContext context, JournalSettings settings) throws IOException {
        Journal journal = new Journal(context, directory, settings, index);
        for (Path path : unstarted) {
            disk.delete(path);
        }
        for (Path path : strayIndexes) {
            disk.delete(path);
        }
        if (hasReserve) {
            journal.reserve.measure();
        }
        if (last != null) {
            // The replay relied on deletions that a killed process may not have synced.
            disk.syncDirectory(directory);
            resealIfJustRolled(context.counters());
            try {
                journal.activeSegment.resume(last, lastFrame, torn);
            } finally {
                journal.activeSegment.closeFile();
            }
        }
        for (Segment segment : index.segments()) {
            context.space().changeUsed(segment.length);
        }
        return journal;
    }

    @Override
    public void apply(LogRecord record, Segment segment, int offset, int length) {
        if (record instanceof LogRecord.Frame frame) {
            lastFrame = frame;
            return;
        }
        if (record instanceof LogRecord.Checkpoint checkpoint) {
            neededSegments = checkpoint.segments();
        } else if (record instanceof LogRecord.Prepare prepare) {
            lastTransaction = prepare.transaction();
        }
        index.apply(record, segment, offset, length);
    }

    @Override
    public boolean isCommitted(long transaction) {
        return transaction <= committed;
    }

    @Override
    public void damaged(Segment segment, int offset, String what) {
        segment.damaged = true;
        verification.damage.add(new Damage(segment.path, offset, what));
    }

    @Override
    public void torn(Segment segment, int offset, String what) {
        torn = true;
        verification.tornTails.add(new Damage(segment.path, offset, what));
    }

    /** A process that was killed while it changed segments may not have synced the seal. */
    private void resealIfJustRolled(WriteCounters counters) throws IOException {
        List<Segment> segments = index.segments();
        Segment previous = segments.size() < 2 ? null : segments.get(segments.size() - 2);
        if (previous != null && !previous.damaged && lastFrame.synced() == 0) {
            try (Disk.Handle file = disk.openToWrite(previous.path)) {
                ActiveSegment.seal(previous, file, counters);
            }
        }
    }

    private void load(long number, boolean isLast) throws IOException {
        Path path = SegmentFormat.path(directory, number);
        try (Disk.Handle file = disk.openToRead(path)) {
            SegmentFormat.Header header = SegmentFormat.readHeader(file, path, number);
            int sealed = header == null ? 0 : header.sealedLength();
            int limit = (int) Math.min(file.length(), sealed > 0 ? sealed : Integer.MAX_VALUE);
            RecordWindow window = window(file, path, limit, header);
            Segment segment = new Segment(number, path, window.salt());
            if (header != null) {
                segment.format = header.format();
            }
            index.addSegment(segment);
            last = segment;
            if (header == null) {
                damaged(segment, 0, "the file's header is damaged");
            } else if (sealed == 0 && !isLast) {
                damaged(segment, SegmentFormat.SEAL_AT, "the file's seal is damaged");
            } else if (sealed > 0 && isLast) {
                segment.damaged = true;
                verification.damage.add(missing(number + 1));
            }
            boolean hasIndex = !isLast && strayIndexes.remove(segment.indexPath());
            if (hasIndex && verification.trustsIndexFiles && !segment.damaged && limit == sealed) {
                segment.length = sealed;
                segment.indexed = IndexFile.replay(disk, segment, this);
            }
            if (!segment.indexed) {
                segment.length = new SegmentScanner(window, segment, limit, this).scan(sealed > 0 || !isLast);
            }
            if (limit < sealed) {
                damaged(segment, limit, "the last " + (sealed - limit) + " bytes of the file are missing");
            }
            verification.read(file.length());
        }
    }

    /**
     * Whether the newest file has nothing that a sender could have been told of. A segment is used only once the one
     * before it is sealed.
     */
    private boolean isUnstarted(List<Long> numbers) throws IOException {
        long number = numbers.get(numbers.size() - 1);
        if (isSealed(numbers.get(numbers.size() - 2))) {
            return false;
        }
        Path path = SegmentFormat.path(directory, number);
        try (Disk.Handle file = disk.openToRead(path)) {
            int limit = (int) Math.min(file.length(), Integer.MAX_VALUE);
            RecordWindow window = window(file, path, limit, SegmentFormat.readHeader(file, path, number));
            int at = window.nextRecord(SegmentFormat.HEADER_BYTES);
            while (at < limit) {
                LogRecord record = window.recordAt(at);
                boolean opening = at <= SegmentFormat.HEADER_BYTES + RecordCodec.FRAME_BYTES;
                if (!opening || !(record instanceof LogRecord.Frame || record instanceof LogRecord.Checkpoint)) {
                    return false;
                }
                at = window.nextRecord(at + window.length());
            }
            return true;
        }
    }

    private boolean isSealed(long number) throws IOException {
        Path path = SegmentFormat.path(directory, number);
        try (Disk.Handle file = disk.openToRead(path)) {
            SegmentFormat.Header header = SegmentFormat.readHeader(file, path, number);
            return header != null && header.sealedLength() > 0;
        }
    }

    private static RecordWindow window(Disk.Handle file, Path path, int limit, SegmentFormat.@Nullable Header header)
            throws IOException {
        RecordWindow window = new RecordWindow(file, path, limit, header == null ? 0 : header.salt());
        if (header == null) {
            window.inferSalt();
        }
        return window;
    }

    private void findMissing(Set<Long> present) {
        long newest = last == null ? 0 : last.number;
        for (int i = 0; i + 1 < neededSegments.length; i += 2) {
            long end = Math.min(newest, neededSegments[i] + neededSegments[i + 1]);
            for (long number = Math.max(1, neededSegments[i]);
                    number < end && verification.damage.size() < MOST_LISTED;
                    number++) {
                if (!present.contains(number)) {
                    verification.damage.add(missing(number));
                }
            }
        }
    }

    private Damage missing(long number) {
        return new Damage(SegmentFormat.path(directory, number), 0, "the file is missing");
    }
}
