package io.saddlebag.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** How figures are summed up and shown. */
public final class Numbers {
    public static final double MIB = 1 << 20;

    private Numbers() {}

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** At least three significant digits. A time that never ended is a stall. */
    public static String format(double value) {
        if (Double.isInfinite(value)) {
            return "stalls";
        }
        if (value >= 100) {
            return String.format(Locale.ROOT, "%,.0f", value);
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
