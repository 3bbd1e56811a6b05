package io.saddlebag.internal.selector;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.PropertyMap;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter, in one int, of a message's properties and correlation id. A queue keeps it beside a message that one
 * selector has passed over, so that other selectors can rule the message out without reading it.
 */
public final class Fingerprint {
    /** Stands for a fingerprint that has not been taken. */
    public static final int UNKNOWN = 0;

    static final String CORRELATION_ID = "JMSCorrelationID";

    private static final int TAKEN = 1 << 31;

    /** Beyond this, numbers of unlike types that compare as equal may round to different floats. */
    private static final double LARGEST_NUMBER = 0x1p52;

    private Fingerprint() {}

    public static int of(Envelope message) {
        int bits = TAKEN | bitsOf(CORRELATION_ID, message.correlationId());
        PropertyMap properties = message.properties();
        for (int i = 0; i < properties.count(); i++) {
            bits |= bitsOf(properties.name(i), properties.value(i));
        }
        return bits;
    }

    /** Whether a message with this fingerprint cannot match a selector with these {@link Selector#requiredBits}. */
    public static boolean rulesOut(int fingerprint, int requiredBits) {
        return fingerprint != UNKNOWN && (fingerprint & requiredBits) != requiredBits;
    }

    /** The bits that a message has if its value of this name equals the literal. */
    static int requiredBy(String name, Object literal) {
        boolean huge = literal instanceof Number number && Math.abs(number.doubleValue()) > LARGEST_NUMBER;
        return huge ? 0 : bitsOf(name, literal);
    }

    private static int bitsOf(String name, @Nullable Object value) {
        int hash;
        if (value instanceof Number number) {
            // As a float, the coarsest type in which numbers are compared. Adding zero makes -0 into 0.
            hash = Float.hashCode((float) number.doubleValue() + 0f);
        } else if (value instanceof String || value instanceof Boolean) {
            hash = value.hashCode();
        } else {
            return 0;
        }
        long mixed = ((long) name.hashCode() << 32 | Integer.toUnsignedLong(hash)) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
        return (1 << (mixed >>> 59) | 1 << ((mixed >>> 54) & 31)) & ~TAKEN;
    }
}
