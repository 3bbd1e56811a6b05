package io.saddlebag.internal.selector;

import io.saddlebag.internal.message.Envelope;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A chain of operations, applied from left to right with Java's numeric promotion and whole numbers as longs. The
 * result is unknown if an operand is not a number, or a whole number is divided by zero.
 */
record Arithmetic(Expression first, List<Step> steps) implements Expression {
    record Step(char operator, Expression operand) {}

    /** Multiplying by the narrowest type keeps the operand's own. */
    static Expression signed(boolean negative, Expression operand) {
        Number sign = negative ? -1L : 1L;
        if (operand instanceof Operands.Literal literal && literal.value() instanceof Number number) {
            return new Operands.Literal(Objects.requireNonNull(apply(number, '*', sign)));
        }
        return new Arithmetic(operand, List.of(new Step('*', new Operands.Literal(sign))));
    }

    @Override
    public ValueType type() {
        return ValueType.NUMBER;
    }

    @Override
    public @Nullable Object evaluate(Envelope message, int deliveryCount) {
        Object result = first.evaluate(message, deliveryCount);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (!(result instanceof Number a && step.operand.evaluate(message, deliveryCount) instanceof Number b)) {
                return null;
            }
            result = apply(a, step.operator, b);
        }
        return result;
    }

    private static @Nullable Number apply(Number a, char operator, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return approximate(a.doubleValue(), operator, b.doubleValue());
        }
        if (a instanceof Float || b instanceof Float) {
            return (float) approximate(a.floatValue(), operator, b.floatValue());
        }
        long x = a.longValue();
        long y = b.longValue();
        return switch (operator) {
            case '+' -> x + y;
            case '-' -> x - y;
            case '*' -> x * y;
            case '/' -> y == 0 ? null : x / y;
            default -> y == 0 ? null : x % y;
        };
    }

    private static double approximate(double x, char operator, double y) {
        return switch (operator) {
            case '+' -> x + y;
            case '-' -> x - y;
            case '*' -> x * y;
            case '/' -> x / y;
            default -> x % y;
        };
    }
}
