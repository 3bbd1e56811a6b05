package io.saddlebag.benchmarks.report;

import java.util.List;

/** Markdown tables. */
public final class Markdown {
    private Markdown() {}

    public static String table(List<String> heads, List<List<String>> rows) {
        StringBuilder table = new StringBuilder(row(heads))
                .append("|---".repeat(heads.size()))
                .append("|\n");
        rows.forEach(cells -> table.append(row(cells)));
        return table.toString();
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
