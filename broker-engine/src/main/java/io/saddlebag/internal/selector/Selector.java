package io.saddlebag.internal.selector;

import io.saddlebag.internal.message.Envelope;

/** A compiled selector. Immutable and thread-safe; it never throws, and may be tested under a queue's lock. */
public interface Selector {
    /**
     * Whether the condition is true, and not false or unknown.
     *
     * @param deliveryCount what {@code JMSXDeliveryCount} would be on delivery: 1 the first time
     */
    boolean matches(Envelope message, int deliveryCount);

    /** The bits that the {@link Fingerprint} of every matching message has. Zero if there is no telling. */
    int requiredBits();
}
