package io.saddlebag.benchmarks.child;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Writes and checks message bodies: 1 KiB of fixed noise that starts with an id. One belongs to one thread. */
public final class Bodies {
    public static final int SIZE = 1024;
    private static final byte[] NOISE = noise();

    private final byte[] buffer = NOISE.clone();

    /** The body with this id, valid until the next call. */
    public byte[] body(long id) {
        ByteBuffer.wrap(buffer).putLong(id);
        return buffer;
    }

    public BytesMessage message(Session session, long id) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body(id));
        return message;
    }

    /** The id of a message whose body is intact. */
    public long idOf(Message message) throws JMSException {
        BytesMessage bytes = (BytesMessage) message;
        Child.check(bytes.getBodyLength() == SIZE && bytes.readBytes(buffer) == SIZE, "a body has the wrong length");
        return idOf(buffer);
    }

    public static long idOf(byte[] body) {
        Child.check(Arrays.equals(body, Long.BYTES, body.length, NOISE, Long.BYTES, SIZE), "a body is damaged");
        return ByteBuffer.wrap(body).getLong();
    }

    private static byte[] noise() {
        byte[] noise = new byte[SIZE];
        new Random(1).nextBytes(noise);
        return noise;
    }
}
