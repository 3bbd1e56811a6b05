package io.saddlebag.internal.selector;

import org.jspecify.annotations.Nullable;

/** A comparison operator, described by the outcomes for which it holds. */
enum Relation {
    EQUAL("=", false, true, false),
    NOT_EQUAL("<>", true, false, true),
    LESS("<", true, false, false),
    AT_MOST("<=", true, true, false),
    GREATER(">", false, false, true),
    AT_LEAST(">=", false, true, true);

    final String symbol;
    private final boolean ifLess;
    private final boolean ifEqual;
    private final boolean ifGreater;

    Relation(String symbol, boolean ifLess, boolean ifEqual, boolean ifGreater) {
        this.symbol = symbol;
        this.ifLess = ifLess;
        this.ifEqual = ifEqual;
        this.ifGreater = ifGreater;
    }

    /** Whether it needs an order, which only numbers have. */
    boolean orders() {
        return ifLess != ifGreater;
    }

    /** Unknown if a value is missing, and false for values of unlike types. */
    @Nullable
    Boolean test(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        if (left instanceof Number a && right instanceof Number b) {
            return holds(a, b);
        }
        boolean alike =
                left instanceof String ? right instanceof String : left instanceof Boolean && right instanceof Boolean;
        return alike && !orders() && left.equals(right) == ifEqual;
    }

    private boolean holds(Number a, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return holds(a.doubleValue(), b.doubleValue());
        }
        if (a instanceof Float || b instanceof Float) {
            return holds(a.floatValue(), b.floatValue());
        }
        long x = a.longValue();
        long y = b.longValue();
        return x == y ? ifEqual : x < y ? ifLess : ifGreater;
    }

    private boolean holds(double x, double y) {
        if (Double.isNaN(x) || Double.isNaN(y)) {
            return this == NOT_EQUAL;
        }
        return x == y ? ifEqual : x < y ? ifLess : ifGreater;
    }
}
