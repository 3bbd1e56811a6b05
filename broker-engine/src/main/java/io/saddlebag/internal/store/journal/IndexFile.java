package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.EntryRun;
import io.saddlebag.internal.store.codec.Decoder;
import io.saddlebag.internal.store.codec.Encoder;
import io.saddlebag.internal.store.system.Disk;
import io.saddlebag.internal.store.system.Loggers;
import java.io.IOException;
import java.util.zip.CRC32C;

/**
 * The records of a sealed segment without their bodies, which a start replays in place of the segment.
 *
 * <pre>
 * blocks, each a length (4) and entries | CRC32C of the segment's header, its seal and the blocks (4)
 * </pre>
 *
 * It says nothing that the segment does not, so it is never synced. One that is incomplete, damaged or another segment's
 * fails the checksum, and is not used.
 *
 * <p>The checksum starts with the segment's 36 header bytes as the present format would write them. Each record but the
 * frames has an entry, in order. Up to 512 messages in a row may share one, if their keys ascend and they differ in
 * nothing else but arrival and expiration. An entry is:
 *
 * <ul>
 *   <li>numbers for the record's offset and whole length in the segment;
 *   <li>a number for the length of the content, and the content, in which a message has no field 1 and that of a value
 *       is empty;
 *   <li>for a message, a number for how many more share the entry;
 *   <li>if any do, five lists: their keys, offsets, lengths, arrivals and expirations. A list is steps from the first
 *       message's value. A step is a signed number for the difference, and a byte for how many times in a row it comes.
 * </ul>
 *
 * <p>The cleaner writes it soon after the seal if a quarter of the segment is live, and otherwise if the segment
 * outlives a round of cleaning. It is deleted with its segment, and backups have none.
 */
final class IndexFile {
    private static final int BLOCK_BYTES = 64 << 10;

    private IndexFile() {}

    /** Hands the records to the loader, or returns false and hands over none if the file is not sound. */
    static boolean replay(Disk disk, Segment segment, JournalLoader loader) throws IOException {
        if (!isSound(disk, segment)) {
            return false;
        }
        try (Disk.Handle file = disk.openToRead(segment.indexPath())) {
            byte[] block = new byte[2 * BLOCK_BYTES];
            MessageRun run = new MessageRun();
            long end = file.length() - Integer.BYTES;
            for (long at = 0; at < end; ) {
                file.read(at, block, 0, Integer.BYTES);
                int length = Decoder.int32At(block, 0);
                block = length > block.length ? new byte[length] : block;
                file.read(at + Integer.BYTES, block, 0, length);
                replayBlock(block, length, segment, run, loader);
                at += Integer.BYTES + length;
            }
        }
        return true;
    }

    private static void replayBlock(byte[] block, int end, Segment segment, MessageRun run, JournalLoader loader)
            throws IOException {
        for (Decoder in = new Decoder(block, 0, end); in.hasMore(); ) {
            int offset = (int) in.number();
            int length = (int) in.number();
            LogRecord record = RecordCodec.decodeContent(in.part(in.count()));
            if (record == null) {
                throw SegmentFormat.unknownRecord(segment.path, offset);
            }
            long following = record instanceof LogRecord.Message ? in.number() : 0;
            if (following == 0) {
                loader.apply(record, segment, offset, length);
            } else {
                run.clear();
                run.add((LogRecord.Message) record, new RecordLocation(segment, offset, length));
                run.readRest(in, following);
                loader.index.apply(run, segment);
            }
        }
    }

    private static boolean isSound(Disk disk, Segment segment) {
        try (Disk.Handle file = disk.openToRead(segment.indexPath())) {
            CRC32C checksum = checksumFor(segment);
            byte[] bytes = new byte[BLOCK_BYTES];
            long end = file.length() - Integer.BYTES;
            if (end <= 0) {
                return false;
            }
            for (long at = 0; at < end; at += bytes.length) {
                int length = (int) Math.min(bytes.length, end - at);
                file.read(at, bytes, 0, length);
                checksum.update(bytes, 0, length);
            }
            file.read(end, bytes, 0, Integer.BYTES);
            return Decoder.int32At(bytes, 0) == (int) checksum.getValue();
        } catch (IOException e) {
            Loggers.STORE.debug("{} is scanned, since its index cannot be read: {}", segment.path, e.toString());
            return false;
        }
    }

    private static CRC32C checksumFor(Segment segment) {
        CRC32C checksum = new CRC32C();
        checksum.update(SegmentFormat.header(segment.number, segment.salt), 0, SegmentFormat.SEAL_AT);
        checksum.update(SegmentFormat.seal(segment.salt, segment.length));
        return checksum;
    }

    /** Takes a segment's records in order. The file is not sound until it is finished. */
    static final class Writer {
        private final Disk.Handle file;
        private final Segment segment;
        private final CRC32C checksum;
        private final MessageRun run = new MessageRun();
        private Encoder block = emptyBlock();
        private long written;

        /** The file must be empty. */
        Writer(Disk.Handle file, Segment segment) {
            this.file = file;
            this.segment = segment;
            this.checksum = checksumFor(segment);
        }

        void add(LogRecord record, RecordLocation location) throws IOException {
            if (record instanceof LogRecord.Frame) {
                return; // Every frame of a sealed segment counts.
            }
            if (record instanceof LogRecord.Message message) {
                if (run.entries.size > 0 && !run.admits(message)) {
                    endRun();
                }
                run.add(message, location);
            } else {
                endRun();
                write(record, location);
            }
            if (block.size() >= BLOCK_BYTES) {
                writeBlock();
            }
        }

        private void endRun() {
            if (run.entries.size >= EntryRun.SHORTEST) {
                write(run.message(0), run.location(0, segment));
                run.writeRest(block);
            } else {
                for (int i = 0; i < run.entries.size; i++) {
                    write(run.message(i), run.location(i, segment));
                    block.number(0);
                }
            }
            run.clear();
        }

        private void write(LogRecord record, RecordLocation location) {
            EncodedRecord encoded = RecordCodec.encodeWithoutBody(record);
            int contentBytes = encoded.length() - RecordCodec.HEADER_BYTES;
            block.number(location.offset());
            block.number(location.length());
            block.number(contentBytes);
            block.raw(encoded.bytes(), RecordCodec.HEADER_BYTES, contentBytes);
        }

        void finish() throws IOException {
            endRun();
            writeBlock();
            byte[] last = new byte[Integer.BYTES];
            Encoder.int32At(last, 0, (int) checksum.getValue());
            file.write(written, last, 0, last.length);
        }

        private void writeBlock() throws IOException {
            block.endBlock(0);
            checksum.update(block.array(), 0, block.size());
            file.write(written, block.array(), 0, block.size());
            written += block.size();
            block = emptyBlock();
        }

        private static Encoder emptyBlock() {
            Encoder block = new Encoder(BLOCK_BYTES + 256);
            block.skip(Integer.BYTES);
            return block;
        }
    }
}
