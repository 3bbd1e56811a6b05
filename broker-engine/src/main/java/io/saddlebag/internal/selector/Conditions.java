package io.saddlebag.internal.selector;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.selector.Expression.Condition;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The conditions of a selector, in three-valued logic. */
final class Conditions {
    private Conditions() {}

    static Expression anyOf(List<Expression> terms) {
        return new Junction(true, List.copyOf(terms));
    }

    static Expression allOf(List<Expression> terms) {
        return new Junction(false, List.copyOf(terms));
    }

    static Expression compare(Expression left, Relation relation, Expression right) {
        if (left instanceof Operands.Property property && right instanceof Operands.Literal literal) {
            return new PropertyComparison(property.name(), relation, literal.value());
        }
        return new Comparison(left, relation, right);
    }

    /** A whole chain of ANDs or of ORs, so that its length takes no stack. One {@code decisive} term settles it. */
    private record Junction(boolean decisive, List<Expression> terms) implements Condition {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            boolean unknown = false;
            for (int i = 0; i < terms.size(); i++) {
                if (!(terms.get(i).evaluate(message, deliveryCount) instanceof Boolean truth)) {
                    unknown = true;
                } else if (truth == decisive) {
                    return decisive;
                }
            }
            return unknown ? null : !decisive;
        }

        @Override
        public int requiredBits() {
            int bits = decisive ? -1 : 0;
            for (Expression term : terms) {
                bits = decisive ? bits & term.requiredBits() : bits | term.requiredBits();
            }
            return bits;
        }
    }

    record Not(Expression operand) implements Condition {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            return operand.evaluate(message, deliveryCount) instanceof Boolean truth ? !truth : null;
        }
    }

    private record Comparison(Expression left, Relation relation, Expression right) implements Condition {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            return relation.test(left.evaluate(message, deliveryCount), right.evaluate(message, deliveryCount));
        }

        @Override
        public int requiredBits() {
            return relation == Relation.EQUAL
                            && left.equals(Operands.CORRELATION_ID)
                            && right instanceof Operands.Literal literal
                    ? Fingerprint.requiredBy(Fingerprint.CORRELATION_ID, literal.value())
                    : 0;
        }
    }

    /** The usual comparison, without the two virtual calls of the general one. */
    private record PropertyComparison(String name, Relation relation, Object literal) implements Condition {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            return relation.test(message.properties().get(name), literal);
        }

        @Override
        public int requiredBits() {
            return relation == Relation.EQUAL ? Fingerprint.requiredBy(name, literal) : 0;
        }
    }

    /** {@code IN} and {@code LIKE}: unknown unless the value is a string, so their negations match only strings. */
    record StringTest(Expression operand, Predicate<String> test) implements Condition {
        @Override
        public @Nullable Object evaluate(Envelope message, int deliveryCount) {
            Object value = operand.evaluate(message, deliveryCount);
            return value instanceof String text ? test.test(text) : null;
        }
    }

    record IsNull(Expression operand) implements Condition {
        @Override
        public Object evaluate(Envelope message, int deliveryCount) {
            return operand.evaluate(message, deliveryCount) == null;
        }
    }
}
