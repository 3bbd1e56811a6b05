package io.saddlebag.benchmarks.report;

import java.util.List;

/** One figure beside its target, both as they are shown. A figure with no target has an empty one, and is met. */
public record Finding(String name, String figure, String target, boolean met) {
    public static Finding of(String name, String figure) {
        return new Finding(name, figure, "", true);
    }

    List<String> cells() {
        return List.of(name, figure, target, target.isEmpty() ? "" : met ? "met" : "**missed**");
    }
}
