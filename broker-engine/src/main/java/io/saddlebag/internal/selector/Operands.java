package io.saddlebag.internal.selector;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.selector.Expression.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The leaves of a selector: literals, header fields and properties. */
final class Operands {
    private Operands() {}

    static Expression named(String name) {
        return switch (name) {
            case "JMSDeliveryMode" ->
                new Header(Type.STRING, (message, count) -> message.persistent() ? "PERSISTENT" : "NON_PERSISTENT");
            case "JMSPriority" -> new Header(Type.NUMBER, (message, count) -> message.priority());
            case "JMSMessageID" ->
                new Header(Type.STRING, (message, count) -> message.id().toString());
            case "JMSTimestamp" -> new Header(Type.NUMBER, (message, count) -> message.timestamp());
            case "JMSCorrelationID" -> new Header(Type.STRING, (message, count) -> message.correlationId());
            case "JMSType" -> new Header(Type.STRING, (message, count) -> message.type());
            case "JMSXDeliveryCount" -> new Header(Type.NUMBER, (message, count) -> count);
            // The specification leaves these out, but selectors written for ActiveMQ use them.
            case "JMSRedelivered" -> new Header(Type.CONDITION, (message, count) -> count > 1);
            case "JMSExpiration" -> new Header(Type.NUMBER, (message, count) -> message.expiration());
            case "JMSDestination" ->
                new Header(
                        Type.STRING, (message, count) -> message.destination().toString());
            case "JMSReplyTo" -> new Header(Type.STRING, (message, count) -> Objects.toString(message.replyTo(), null));
            // Senders mostly name properties with literals, which an interned name equals at the first check.
            default -> new Property(name.intern());
        };
    }

    record Literal(Object value) implements Expression {
        @Override
        public Object evaluate(Envelope message, int deliveryCount) {
            return value;
        }

        @Override
        public Type type() {
            if (value instanceof Number) {
                return Type.NUMBER;
            }
            return value instanceof String ? Type.STRING : Type.CONDITION;
        }
    }

    record Property(String name) implements Expression {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            return message.properties().get(name);
        }

        @Override
        public Type type() {
            return Type.ANY;
        }
    }

    private record Header(Type type, Field field) implements Expression {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            return field.of(message, deliveryCount);
        }
    }

    @FunctionalInterface
    private interface Field {
        @Nullable
        Object of(Envelope message, int deliveryCount);
    }
}
