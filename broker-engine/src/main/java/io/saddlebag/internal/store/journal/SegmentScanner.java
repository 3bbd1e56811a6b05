package io.saddlebag.internal.store.journal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Verifies one segment and applies what counts in it.
 *
 * <p>A broken frame is a torn tail only if nothing shows that it was ever on disk: not a seal, not a later frame's
 * synced position, and not a commit in the main journal. A torn frame and all after it are left out. Otherwise it is
 * damage, which is listed, and the intact records around it are applied one by one.
 */
final class SegmentScanner {
    private final RecordWindow window;
    private final Segment segment;
    private final int limit;
    private final RecordSink sink;

    private final List<LogRecord> records = new ArrayList<>();
    /** Where each of the records ends. */
    private int[] ends = new int[16];

    /** Where the frame that was last read went wrong. */
    private int brokenAt;

    /** Takes the records that count, in order. */
    interface RecordSink {
        void apply(LogRecord record, Segment segment, int offset, int length) throws IOException;

        /** Whether the main journal has committed the transaction. */
        boolean isCommitted(long transaction);

        void damaged(Segment segment, int offset, String what);

        void torn(Segment segment, int offset, String what);
    }

    SegmentScanner(RecordWindow window, Segment segment, int limit, RecordSink sink) {
        this.window = window;
        this.segment = segment;
        this.limit = limit;
        this.sink = sink;
    }

    /**
     * Returns the end of what counts.
     *
     * @param whole whether all of it is known to have been on disk
     */
    int scan(boolean whole) throws IOException {
        int at = SegmentFormat.HEADER_BYTES;
        if (limit <= at) {
            sink.damaged(segment, limit, "the file has no records");
            return limit;
        }
        while (at < limit) {
            int end = readFrame(at);
            if (end > 0 && !whole && isUndecided(end)) {
                sink.torn(segment, at, "a transaction across journals was prepared but never committed");
                return at;
            }
            if (end > 0) {
                for (int i = 0; i < records.size(); i++) {
                    sink.apply(records.get(i), segment, at, ends[i] - at);
                    at = ends[i];
                }
                continue;
            }
            boolean opening = at == SegmentFormat.HEADER_BYTES;
            if (!whole && !opening && window.isZeroFrom(at)) {
                return at;
            }
            int durable = whole ? limit : durableEnd(at);
            if (durable <= at && !opening) {
                sink.torn(segment, at, "a write was cut short (it breaks off at offset " + brokenAt + ")");
                return at;
            }
            at = salvage(at, durable <= at ? limit : durable);
        }
        return at;
    }

    /** Reads a frame with its records, and returns its end, or 0 if any of it is broken. */
    private int readFrame(int start) throws IOException {
        records.clear();
        brokenAt = start;
        if (!(window.recordAt(start) instanceof LogRecord.Frame frame)) {
            return 0;
        }
        int at = start + window.length();
        keep(frame, at);
        long end = (long) at + frame.length();
        while (at < end) {
            brokenAt = at;
            LogRecord record = window.recordAt(at);
            if (record == null) {
                return 0;
            }
            at += window.length();
            keep(record, at);
        }
        return at == end ? at : 0;
    }

    private void keep(LogRecord record, int end) {
        if (records.size() == ends.length) {
            ends = Arrays.copyOf(ends, 2 * ends.length);
        }
        ends[records.size()] = end;
        records.add(record);
    }

    /** A prepared frame with another after it was committed, even if damage has taken the commit. */
    private boolean isUndecided(int end) throws IOException {
        return records.size() > 1
                && records.get(1) instanceof LogRecord.Prepare prepare
                && !sink.isCommitted(prepare.transaction())
                && window.recordAt(end) == null;
    }

    /** How much of the segment is known to have been on disk, given that the frame at this offset is broken. */
    private int durableEnd(int broken) throws IOException {
        long durable = 0;
        if (records.size() > 1
                && records.get(0) instanceof LogRecord.Frame frame
                && records.get(1) instanceof LogRecord.Prepare prepare
                && sink.isCommitted(prepare.transaction())) {
            durable = (long) broken + RecordCodec.FRAME_BYTES + frame.length();
        }
        for (int at = window.nextRecord(broken); at < limit; at = window.nextRecord(at + window.length())) {
            if (window.recordAt(at) instanceof LogRecord.Frame frame) {
                durable = Math.max(durable, frame.synced());
            }
        }
        return (int) Math.min(durable, limit);
    }

    /** Applies the intact records between two offsets, lists the gaps, and returns where it got to. */
    private int salvage(int from, int to) throws IOException {
        int at = from;
        boolean listed = false;
        while (at < to) {
            LogRecord record = window.recordAt(at);
            if (record != null) {
                sink.apply(record, segment, at, window.length());
                at += window.length();
                continue;
            }
            String guess = window.guessAt(at);
            int next = Math.min(to, window.nextRecord(at + Math.max(1, window.length())));
            sink.damaged(segment, at, (next - at) + " bytes fail their checksum" + guess);
            listed = true;
            at = next;
        }
        if (!listed) {
            sink.damaged(segment, brokenAt, "a confirmed write is incomplete");
        }
        return at;
    }
}
