package io.saddlebag.benchmarks.compare;

import org.jspecify.annotations.Nullable;

/**
 * What Saddlebag must reach in one metric. A metric that ends in {@code /s} is better high, and any other low.
 *
 * @param factor how many times better than the rival; 0 for a figure that is only shown
 * @param rival null for the better peer
 */
record Target(String metric, double factor, @Nullable Contender rival) {
    static Target rate(double factor) {
        return of("msgs/s", factor);
    }

    static Target of(String metric, double factor) {
        return new Target(metric, factor, null);
    }

    static Target shown(String metric) {
        return of(metric, 0);
    }

    static Target atMostTwice(Contender rival, String metric) {
        return new Target(metric, 0.5, rival);
    }
}
