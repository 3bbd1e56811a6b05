package io.saddlebag.internal.server.mqtt;

import io.saddlebag.admin.BrokerException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The framing of all that MQTT stores: a format byte, then fields as {@link DataOutputStream} writes them.
 *
 * <p>The format byte is 1. A string is a block of UTF-8, a flag is one byte, and an optional field follows a flag that
 * says whether it is there. The named values are:
 *
 * <ul>
 *   <li>{@code mqtt.sessions}, by client id: int64 expiry in seconds, int64 time of disconnection, and an int32 count
 *       of filters. Each filter has its text, int8 QoS, flags for no-local and retain-as-published, int32 identifier
 *       and its subscription's name. Store format 1 ends there. Then comes an int32 count of filters that are owed
 *       retained messages, each with its text and the first topic owed, and last the user's name if there is one.
 *   <li>{@code mqtt.exchanges}: {@code in:PACKET:CLIENT} has no fields. {@code out:PACKET:CLIENT} has the filter, the
 *       message id and a flag for released.
 *   <li>{@code mqtt.retained}, by topic: message id, int8 QoS, int64 expiration, and blocks of {@code Attributes} and
 *       of payload.
 *   <li>{@code mqtt.wills}, by message id: client id, topic, a block of payload, int8 QoS, a flag for retain, a block
 *       of {@code Attributes}, int64 delay in seconds, int64 expiry in seconds or -1, and the user's name if there is
 *       one. Store format 1 ends there. Then come the names of the user's groups.
 * </ul>
 */
final class Records {
    private static final int FORMAT = 1;

    interface Writer {
        void write(DataOutputStream out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputStream in) throws IOException;
    }

    private Records() {}

    static byte[] write(Writer fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            fields.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static <T> T read(byte[] record, Reader<T> fields) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(record))) {
            int format = in.readByte();
            if (format != FORMAT) {
                throw new IOException("it has format " + format + ", from a later release");
            }
            return fields.read(in);
        } catch (IOException e) {
            throw new BrokerException(BrokerException.Reason.STORE_CORRUPT, "Cannot read an MQTT record: " + e, e);
        }
    }

    static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static byte[] readBytes(DataInputStream in) throws IOException {
        return in.readNBytes(in.readInt());
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        writeBytes(out, text.getBytes(StandardCharsets.UTF_8));
    }

    static String readText(DataInputStream in) throws IOException {
        return new String(readBytes(in), StandardCharsets.UTF_8);
    }

    /** An optional text at the end of a record. */
    static void writeLastText(DataOutputStream out, @Nullable String text) throws IOException {
        if (text != null) {
            writeText(out, text);
        }
    }

    static @Nullable String readLastText(DataInputStream in) throws IOException {
        return in.available() > 0 ? readText(in) : null;
    }
}
