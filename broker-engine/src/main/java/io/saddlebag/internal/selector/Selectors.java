package io.saddlebag.internal.selector;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.message.Envelope;

/** Compiles the selector language of Jakarta Messaging 3.1. */
public final class Selectors {
    /** The longest selector, in characters. */
    static final int MAX_LENGTH = 64 * 1024;

    private Selectors() {}

    /**
     * Compiles a selector. A blank one matches every message.
     *
     * @throws BrokerException {@code INVALID_SELECTOR}, naming the position and the cause
     */
    public static Selector compile(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_SELECTOR,
                    "The selector has " + text.length() + " characters; the limit is " + MAX_LENGTH);
        }
        Expression condition = text.isBlank() ? new Operands.Literal(true) : new Parser(text).selector();
        return new Compiled(text, condition, condition.requiredBits());
    }

    private record Compiled(String text, Expression condition, int requiredBits) implements Selector {
        @Override
        public boolean matches(Envelope message, int deliveryCount) {
            return condition.evaluate(message, deliveryCount) instanceof Boolean truth && truth;
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
