package io.saddlebag.internal.message;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Makes message ids that no other source makes, in this JVM or another. Thread-safe. */
public final class IdSource {
    // Not a UUID: seeding SecureRandom is a noticeable part of a cold start, and ids are no secret.
    private static final String JVM = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX)
            .concat(Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), Character.MAX_RADIX));
    private static final AtomicLong NAMES = new AtomicLong();

    private final String prefix = uniqueName() + ":";
    private final AtomicLong sequence = new AtomicLong();

    /** A name such as {@code ID:mjl3k1x2a9f0qk2m7c1zd-7}, for a connection or a source of ids. */
    public static String uniqueName() {
        return "ID:" + JVM + "-" + NAMES.incrementAndGet();
    }

    public MessageId next() {
        return new MessageId(prefix, sequence.incrementAndGet());
    }
}
