package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Summary;
import io.saddlebag.internal.store.codec.Decoder;
import io.saddlebag.internal.store.codec.Encoder;
import io.saddlebag.internal.store.codec.EnvelopeCodec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record. Its content is a type, that type's fixed fields, and then tagged fields, of which a reader
 * skips those it does not know.
 *
 * <pre>
 * length of the content (4) | guard (4) | CRC32C of the content (4) | content
 * </pre>
 *
 * The guard ties the length to the segment and the offset. So a damaged length is never trusted, the next record can be
 * found after damage, and records inside a message's body are not taken for the journal's own.
 */
final class RecordCodec {
    static final int HEADER_BYTES = 12;
    static final int FRAME_BYTES = HEADER_BYTES + 17;

    private static final int GUARD_AT = 4;
    private static final int CHECKSUM_AT = 8;

    private static final int FRAME = 1;
    private static final int CHECKPOINT = 2;
    private static final int DECLARE = 3;
    private static final int DROP = 4;
    private static final int MESSAGE = 5;
    private static final int REMOVE = 6;
    private static final int UPDATE = 7;
    private static final int VALUE = 8;
    private static final int PREPARE = 9;
    private static final int COMMIT = 10;

    // The tagged fields of a message and of a value.
    private static final int CONTENT = 1;
    private static final int PRIORITY = 2;
    private static final int GROUPED = 3;
    private static final int ARRIVAL = 4;
    private static final int EXPIRATION = 5;
    private static final int NOT_BEFORE = 6;
    private static final int TAG = 7;

    private RecordCodec() {}

    static EncodedRecord encode(Change.Add add) {
        if (add.key() <= 0) {
            throw new IllegalArgumentException("Its key is " + add.key() + ", but must be positive");
        }
        long[] holders = distinctIds(add.holders());
        Summary summary = add.summary();
        Encoder out = beginMessage(add.key(), holders, add.message().size());
        writeSummary(summary, out);
        int content = out.beginBlock(CONTENT);
        EnvelopeCodec.encode(add.message(), out);
        out.endBlock(content);
        return finish(new LogRecord.Message(add.key(), holders, summary), out);
    }

    /** The same message for other holders. */
    static EncodedRecord withHolders(EncodedRecord encoded, long[] holders) {
        LogRecord.Message message = (LogRecord.Message) encoded.record();
        if (Arrays.equals(holders, message.holders())) {
            return encoded;
        }
        int fields = messageFields(encoded.bytes(), 0, encoded.length()).position();
        Encoder out = beginMessage(message.key(), holders, encoded.length());
        out.raw(encoded.bytes(), fields, encoded.length() - fields);
        return finish(new LogRecord.Message(message.key(), holders, message.summary()), out);
    }

    /** Encodes a record for an index file, where a message has no content and a value is empty. */
    static EncodedRecord encodeWithoutBody(LogRecord record) {
        if (record instanceof LogRecord.Message message) {
            Encoder out = beginMessage(message.key(), message.holders(), 64);
            writeSummary(message.summary(), out);
            return finish(message, out);
        }
        return record instanceof LogRecord.Value value && value.value() != null
                ? encode(new LogRecord.Value(value.space(), value.name(), new byte[0]))
                : encode(record);
    }

    static EncodedRecord encode(Removals removals) {
        Encoder out = new Encoder(16 + 24 * removals.size());
        for (int i = 0; i < removals.size(); i++) {
            int start = out.skip(HEADER_BYTES);
            writeRemove(removals.holder(i), removals.key(i), out);
            fillHeader(start, out);
        }
        return new EncodedRecord(new LogRecord.RemoveRun(removals), out.array(), out.size());
    }

    /** Encodes any single record but a message. */
    static EncodedRecord encode(LogRecord record) {
        Encoder out = new Encoder(record instanceof LogRecord.Declare ? 128 : 40);
        out.skip(HEADER_BYTES);
        if (record instanceof LogRecord.Remove remove) {
            writeRemove(remove.holder(), remove.key(), out);
        } else if (record instanceof LogRecord.Frame frame) {
            out.int8(FRAME);
            out.int64(frame.sequence());
            out.int32(frame.synced());
            out.int32(frame.length());
        } else if (record instanceof LogRecord.Checkpoint checkpoint) {
            out.int8(CHECKPOINT);
            writeNumbers(checkpoint.segments(), out);
            out.number(checkpoint.committed());
            out.number(checkpoint.highest());
        } else if (record instanceof LogRecord.Declare declare) {
            out.int8(DECLARE);
            writeHolder(declare.holder(), out);
        } else if (record instanceof LogRecord.Update update) {
            out.int8(UPDATE);
            out.number(update.holder());
            out.number(update.key());
            out.number(update.count());
            out.number(update.notBefore());
        } else if (record instanceof LogRecord.Value value) {
            out.int8(VALUE);
            writeValue(value, out);
        } else if (record instanceof LogRecord.Drop drop) {
            out.int8(DROP);
            out.number(drop.holder());
        } else if (record instanceof LogRecord.Prepare prepare) {
            out.int8(PREPARE);
            out.number(prepare.transaction());
        } else {
            out.int8(COMMIT);
            out.number(((LogRecord.Commit) record).transaction());
        }
        return finish(record, out);
    }

    /** Sets the guard of each record in what is about to be written at this offset. */
    static void guard(EncodedRecord encoded, int salt, int offset) {
        for (int at = 0; at < encoded.length(); ) {
            int length = Decoder.int32At(encoded.bytes(), at);
            Encoder.int32At(encoded.bytes(), at + GUARD_AT, SegmentFormat.guard(salt, offset + at, length));
            at += HEADER_BYTES + length;
        }
    }

    /** The salt that would make the guard at this index right for this offset. */
    static int saltOf(byte[] bytes, int at, int offset) {
        return SegmentFormat.guard(Decoder.int32At(bytes, at + GUARD_AT), offset, Decoder.int32At(bytes, at));
    }

    /** The whole length of the record whose header is at this index, or 0 if it has no sound header. */
    static int length(byte[] bytes, int at, int salt, int offset) {
        int length = Decoder.int32At(bytes, at);
        return length > 0 && saltOf(bytes, at, offset) == salt ? Math.max(0, HEADER_BYTES + length) : 0;
    }

    static boolean isIntact(byte[] bytes, int at, int length) {
        return Decoder.int32At(bytes, at + CHECKSUM_AT)
                == SegmentFormat.checksum(bytes, at + HEADER_BYTES, length - HEADER_BYTES);
    }

    /** Returns null for a type that this release does not know. Throws {@code STORE_CORRUPT} if it is malformed. */
    static @Nullable LogRecord decode(byte[] bytes, int at, int length) {
        return decodeContent(new Decoder(bytes, at + HEADER_BYTES, at + length));
    }

    static @Nullable LogRecord decodeContent(Decoder in) {
        return switch (in.int8()) {
            case MESSAGE -> readMessage(in);
            case REMOVE -> new LogRecord.Remove(in.number(), in.number());
            case FRAME -> new LogRecord.Frame(in.int64(), in.int32(), in.int32());
            case CHECKPOINT -> new LogRecord.Checkpoint(readNumbers(in), in.number(), in.number());
            case DECLARE -> new LogRecord.Declare(readHolder(in));
            case DROP -> new LogRecord.Drop(in.number());
            case UPDATE -> new LogRecord.Update(in.number(), in.number(), (int) in.number(), in.number());
            case VALUE -> new LogRecord.Value(in.text(), in.text(), readValue(in));
            case PREPARE -> new LogRecord.Prepare(in.number());
            case COMMIT -> new LogRecord.Commit(in.number());
            default -> null;
        };
    }

    /** The message in a message record. */
    static Envelope envelope(byte[] bytes, int at, int length) {
        Decoder content = content(messageFields(bytes, at, length));
        if (content == null) {
            throw Decoder.malformed("a record has no message");
        }
        return EnvelopeCodec.decode(content);
    }

    private static long[] distinctIds(List<Holder> holders) {
        long[] ids = new long[holders.size()];
        for (int i = 0; i < ids.length; i++) {
            ids[i] = holders.get(i).id();
        }
        Arrays.sort(ids);
        int distinct = 0;
        for (long id : ids) {
            if (distinct == 0 || id != ids[distinct - 1]) {
                ids[distinct++] = id;
            }
        }
        return distinct == ids.length ? ids : Arrays.copyOf(ids, distinct);
    }

    private static Encoder beginMessage(long key, long[] holders, long roughSize) {
        Encoder out = new Encoder((int) Math.min(roughSize + 4L * holders.length, 1 << 30));
        out.skip(HEADER_BYTES);
        out.int8(MESSAGE);
        out.number(key);
        writeNumbers(holders, out);
        return out;
    }

    private static EncodedRecord finish(LogRecord record, Encoder out) {
        fillHeader(0, out);
        return new EncodedRecord(record, out.array(), out.size());
    }

    /** For the record that begins here and has just been written. */
    private static void fillHeader(int start, Encoder out) {
        int length = out.size() - start - HEADER_BYTES;
        out.int32At(start, length);
        out.int32At(start + CHECKSUM_AT, SegmentFormat.checksum(out.array(), start + HEADER_BYTES, length));
    }

    private static void writeRemove(long holder, long key, Encoder out) {
        out.int8(REMOVE);
        out.number(holder);
        out.number(key);
    }

    private static Decoder messageFields(byte[] bytes, int at, int length) {
        Decoder in = new Decoder(bytes, at + HEADER_BYTES + 1, at + length);
        in.number();
        readNumbers(in);
        return in;
    }

    private static @Nullable Decoder content(Decoder fields) {
        while (fields.hasMore()) {
            if (fields.nextField() == CONTENT) {
                return fields.blockField();
            }
            fields.skipField();
        }
        return null;
    }

    private static LogRecord readMessage(Decoder in) {
        long key = in.number();
        long[] holders = readNumbers(in);
        boolean valid = key > 0 && holders.length > 0 && holders[0] > 0;
        for (int i = 1; i < holders.length; i++) {
            valid &= holders[i - 1] < holders[i];
        }
        if (!valid) {
            throw Decoder.malformed("a message's key or holders are not valid");
        }
        return new LogRecord.Message(key, holders, readSummary(in));
    }

    private static void writeSummary(Summary summary, Encoder out) {
        out.numberField(PRIORITY, summary.priority());
        out.numberField(GROUPED, summary.grouped() ? 1 : 0);
        out.numberField(ARRIVAL, summary.arrival());
        out.numberField(EXPIRATION, summary.expiration());
        out.numberField(NOT_BEFORE, summary.notBefore());
        out.numberField(TAG, summary.tag());
    }

    private static Summary readSummary(Decoder in) {
        int priority = 0;
        boolean grouped = false;
        long arrival = 0;
        long expiration = 0;
        long notBefore = 0;
        long tag = 0;
        while (in.hasMore()) {
            switch (in.nextField()) {
                case PRIORITY -> priority = (int) in.numberField();
                case GROUPED -> grouped = in.numberField() != 0;
                case ARRIVAL -> arrival = in.numberField();
                case EXPIRATION -> expiration = in.numberField();
                case NOT_BEFORE -> notBefore = in.numberField();
                case TAG -> tag = in.numberField();
                default -> in.skipField();
            }
        }
        return new Summary(priority, grouped, arrival, expiration, notBefore, tag);
    }

    private static void writeNumbers(long[] numbers, Encoder out) {
        out.number(numbers.length);
        for (long number : numbers) {
            out.number(number);
        }
    }

    private static long[] readNumbers(Decoder in) {
        long[] numbers = new long[in.count()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = in.number();
        }
        return numbers;
    }

    private static void writeHolder(Holder holder, Encoder out) {
        out.number(holder.id());
        EnvelopeCodec.writeAddress(holder.destination(), out);
        out.names(holder.definition());
    }

    private static Holder readHolder(Decoder in) {
        long id = in.number();
        if (id <= 0) {
            throw Decoder.malformed("a holder's id is not positive");
        }
        return new Holder(id, EnvelopeCodec.readAddress(in), in.names());
    }

    private static void writeValue(LogRecord.Value value, Encoder out) {
        out.text(value.space());
        out.text(value.name());
        byte[] bytes = value.value();
        if (bytes != null) {
            out.bytesField(CONTENT, bytes);
        }
    }

    private static byte @Nullable [] readValue(Decoder in) {
        Decoder content = content(in);
        return content == null ? null : content.rest();
    }
}
