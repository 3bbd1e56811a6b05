package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.system.Disk;
import java.io.IOException;
import java.util.List;

/** Gathers a frame's records into few writes. One serves all the journals of a store. Not thread-safe. */
final class FrameWriter {
    private static final int BUFFER_BYTES = 96 << 10;
    private static final byte[] ZEROS = new byte[32 << 10];

    private final byte[] buffer = new byte[BUFFER_BYTES];

    static void writeZeros(Disk.Handle file, long from, long to) throws IOException {
        for (long at = from; at < to; at += ZEROS.length) {
            file.write(at, ZEROS, 0, (int) Math.min(ZEROS.length, to - at));
        }
    }

    /** The bytes of a frame of these records. */
    static int lengthOf(List<EncodedRecord> records) {
        int length = RecordCodec.FRAME_BYTES;
        for (EncodedRecord record : records) {
            length = Math.addExact(length, record.length());
        }
        return length;
    }

    void write(Disk.Handle file, int salt, int offset, LogRecord.Frame frame, List<EncodedRecord> records)
            throws IOException {
        int start = offset;
        int filled = 0;
        for (int i = -1; i < records.size(); i++) {
            EncodedRecord record = i < 0 ? RecordCodec.encode(frame) : records.get(i);
            RecordCodec.guard(record, salt, start + filled);
            if (record.length() > BUFFER_BYTES - filled) {
                file.write(start, buffer, 0, filled);
                start += filled;
                filled = 0;
            }
            if (record.length() > BUFFER_BYTES) {
                file.write(start, record.bytes(), 0, record.length());
                start += record.length();
            } else {
                System.arraycopy(record.bytes(), 0, buffer, filled, record.length());
                filled += record.length();
            }
        }
        file.write(start, buffer, 0, filled);
    }
}
