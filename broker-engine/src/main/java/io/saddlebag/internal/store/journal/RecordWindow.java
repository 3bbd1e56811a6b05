package io.saddlebag.internal.store.journal;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.store.codec.Decoder;
import io.saddlebag.internal.store.system.Disk;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds sound records at any offset of one segment file, reading it in large pieces. It trusts nothing in the file. */
final class RecordWindow {
    private static final int WINDOW_BYTES = 192 << 10;

    private final Disk.Handle file;
    private final Path path;
    private final int limit;

    private final Decoder content = new Decoder(new byte[0]);
    private byte[] bytes;
    private int start;
    private int end;
    private int salt;

    /** The length of the record that was last looked at, or 0 if its header was not sound. */
    private int length;

    RecordWindow(Disk.Handle file, Path path, int limit, int salt) {
        this.file = file;
        this.path = path;
        this.limit = limit;
        this.salt = salt;
        this.bytes = new byte[Math.min(limit, WINDOW_BYTES)];
    }

    int salt() {
        return salt;
    }

    int length() {
        return length;
    }

    /** Works the salt out from the first frame that checks, when the header that has it is damaged. */
    void inferSalt() throws IOException {
        for (int offset = SegmentFormat.HEADER_BYTES; offset <= limit - RecordCodec.FRAME_BYTES; offset++) {
            int at = load(offset, RecordCodec.FRAME_BYTES);
            if (Decoder.int32At(bytes, at) == RecordCodec.FRAME_BYTES - RecordCodec.HEADER_BYTES) {
                salt = RecordCodec.saltOf(bytes, at, offset);
                if (recordAt(offset) instanceof LogRecord.Frame) {
                    return;
                }
            }
        }
    }

    /** The intact record at this offset, if there is one. */
    @Nullable
    LogRecord recordAt(int offset) throws IOException {
        int at = loadRecord(offset);
        if (length == 0 || !RecordCodec.isIntact(bytes, at, length)) {
            return null;
        }
        LogRecord record;
        try {
            content.reset(bytes, at + RecordCodec.HEADER_BYTES, at + length);
            record = RecordCodec.decodeContent(content);
        } catch (BrokerException malformed) {
            return null;
        }
        if (record == null) {
            throw SegmentFormat.unknownRecord(path, offset);
        }
        return record;
    }

    /** The offset of the first intact record from this one on, or the limit. */
    int nextRecord(int from) throws IOException {
        int offset = from;
        while (offset < limit && recordAt(offset) == null) {
            offset++;
        }
        return offset;
    }

    boolean isZeroFrom(int from) throws IOException {
        for (int offset = from; offset < limit; offset++) {
            int at = load(offset, 1);
            if (bytes[at] != 0) {
                return false;
            }
        }
        return true;
    }

    /** What the damaged record at this offset seems to have been, as a clause to add to a report. */
    String guessAt(int offset) throws IOException {
        int at = loadRecord(offset);
        try {
            LogRecord record = length == 0 ? null : RecordCodec.decode(bytes, at, length);
            if (record instanceof LogRecord.Message) {
                String message = RecordCodec.envelope(bytes, at, length).toString();
                return "; they seem to begin with message " + message.replaceAll("\\p{Cntrl}", "?");
            }
            return record instanceof LogRecord.Remove || record instanceof LogRecord.Drop
                    ? "; they seem to begin with a removal, so consumed messages may return"
                    : "";
        } catch (BrokerException beyondGuessing) {
            return "";
        }
    }

    private int loadRecord(int offset) throws IOException {
        length = 0;
        if (offset > limit - RecordCodec.HEADER_BYTES) {
            return 0;
        }
        int at = load(offset, RecordCodec.HEADER_BYTES);
        int claimed = RecordCodec.length(bytes, at, salt, offset);
        if (claimed == 0 || claimed > limit - offset) {
            return 0;
        }
        length = claimed;
        return load(offset, length);
    }

    /** Returns where in the array these bytes of the file are. */
    private int load(int offset, int count) throws IOException {
        if (offset < start || offset + count > end) {
            if (count > bytes.length) {
                bytes = new byte[count];
            }
            int size = Math.min(bytes.length, limit - offset);
            file.read(offset, bytes, 0, size);
            start = offset;
            end = offset + size;
        }
        return offset - start;
    }
}
