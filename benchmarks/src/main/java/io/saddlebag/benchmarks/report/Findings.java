package io.saddlebag.benchmarks.report;

import java.io.IOException;
import java.util.List;

/** A table of findings, on the terminal and in the manual. */
public final class Findings {
    private static final List<String> HEADS = List.of("Figure", "Measured", "Target", "");

    private Findings() {}

    public static void print(List<Finding> findings) {
        System.out.println(Markdown.table(HEADS, cells(findings)));
    }

    public static boolean allMet(List<Finding> findings) {
        return findings.stream().allMatch(Finding::met);
    }

    /** Replaces the findings under one key, and writes the section from those under all the keys. */
    public static void publish(Section section, List<String> keys, String key, String command, List<Finding> findings)
            throws IOException {
        section.publish(HEADS, keys, key, Result.measured(command, cells(findings)));
    }

    private static List<List<String>> cells(List<Finding> findings) {
        return findings.stream().map(Finding::cells).toList();
    }
}
