package io.saddlebag.internal.store.jdbc;

import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovery;
import io.saddlebag.internal.store.codec.Decoder;
import io.saddlebag.internal.store.codec.Encoder;
import io.saddlebag.internal.store.codec.EnvelopeCodec;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLDataException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * What the {@code content} columns hold: a CRC32C, and then a message, a holder or a named value. Names go in there too,
 * because a text column cannot hold every Java string.
 *
 * <p>The int32 checksum covers the rest. A message is as {@code EnvelopeCodec} writes it. A holder is its address, then
 * its definition as pairs of texts. A named value is its space and name as texts, then its bytes; its {@code name_hash}
 * is the SHA-256 of the content that it would have with no bytes.
 */
final class Rows {
    /** PostgreSQL would take more, but could not give it back: a value travels as hex in at most 1 GiB. */
    private static final int MAX_MESSAGE_BYTES = 500_000_000;

    private static final int SMALL = 128;

    private Rows() {}

    static byte[] ofMessage(Envelope message) throws SQLDataException {
        Encoder out = begin((int) Math.min(message.size(), MAX_MESSAGE_BYTES));
        EnvelopeCodec.encode(message, out);
        if (out.size() > MAX_MESSAGE_BYTES) {
            throw new SQLDataException(
                    "a message has " + out.size() + " bytes; the JDBC store's limit is " + MAX_MESSAGE_BYTES, "22001");
        }
        return seal(out);
    }

    static Envelope message(EntryId entry, byte[] content) {
        return EnvelopeCodec.decode(verified(content, entry));
    }

    static byte[] ofHolder(Holder holder) {
        Encoder out = begin(SMALL);
        EnvelopeCodec.writeAddress(holder.destination(), out);
        holder.definition().forEach((name, value) -> {
            out.text(name);
            out.text(value);
        });
        return seal(out);
    }

    static Holder holder(long id, byte[] content) {
        Decoder in = verified(content, "holder " + id);
        Address destination = EnvelopeCodec.readAddress(in);
        Map<String, String> definition = new HashMap<>();
        while (in.hasMore()) {
            definition.put(in.name(), in.name());
        }
        return new Holder(id, destination, Map.copyOf(definition));
    }

    static byte[] ofValue(String space, String name, byte[] value) {
        Encoder out = begin(SMALL + value.length);
        out.text(space);
        out.text(name);
        out.raw(value);
        return seal(out);
    }

    static void replayValue(byte[] content, Recovery recovery) {
        Decoder in = verified(content, "a named value");
        recovery.value(in.text(), in.text(), in.rest());
    }

    /** A value's primary key, since a name may be longer than an index allows. */
    static byte[] nameHash(String space, String name) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(ofValue(space, name, new byte[0]));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }

    /** Text for an operator's eyes, which a database of any encoding takes. */
    static String label(String text) {
        return text.replaceAll("[^ -~]", "?");
    }

    private static Encoder begin(int capacity) {
        Encoder out = new Encoder(capacity);
        out.skip(Integer.BYTES);
        return out;
    }

    private static byte[] seal(Encoder out) {
        out.int32At(0, checksum(out.array(), out.size()));
        return out.toByteArray();
    }

    private static Decoder verified(byte[] content, Object what) {
        if (content.length < Integer.BYTES || Decoder.int32At(content, 0) != checksum(content, content.length)) {
            throw Decoder.malformed("the database's content for " + what + " fails its checksum");
        }
        return new Decoder(content, Integer.BYTES, content.length);
    }

    private static int checksum(byte[] content, int end) {
        CRC32C crc = new CRC32C();
        crc.update(content, Integer.BYTES, end - Integer.BYTES);
        return (int) crc.getValue();
    }
}
