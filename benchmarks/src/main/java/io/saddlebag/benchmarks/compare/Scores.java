package io.saddlebag.benchmarks.compare;

import io.saddlebag.benchmarks.launch.Figures;
import io.saddlebag.benchmarks.report.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every round's figures for one workload. */
final class Scores {
    private static final String NOTE = "note";

    private final Map<String, Map<Entrant, List<Double>>> byMetric = new LinkedHashMap<>();
    private final Map<Entrant, Set<String>> notes = new LinkedHashMap<>();

    /** The reverse of {@link #rows}. */
    static Scores of(List<List<String>> rows) {
        Scores scores = new Scores();
        for (List<String> row : rows) {
            Entrant entrant = new Entrant(Contender.valueOf(row.get(1)), row.get(2));
            for (String value : row.subList(3, row.size())) {
                if (row.get(0).equals(NOTE)) {
                    scores.note(entrant, value);
                } else {
                    scores.add(row.get(0), entrant, Double.parseDouble(value));
                }
            }
        }
        return scores;
    }

    void add(Entrant entrant, Figures figures) {
        figures.values().forEach((metric, value) -> add(metric, entrant, value));
        figures.notes().forEach(note -> note(entrant, note));
    }

    /** Rows of a metric, a contender, its tuning and each round's value. */
    List<List<String>> rows() {
        List<List<String>> rows = new ArrayList<>();
        byMetric.forEach((metric, entrants) -> entrants.forEach((entrant, values) -> rows.add(row(
                metric, entrant, values.stream().map(value -> String.format(Locale.ROOT, "%.3f", value))))));
        notes.forEach((entrant, texts) -> rows.add(row(NOTE, entrant, texts.stream())));
        return rows;
    }

    /** The median of the contender's best tuning; empty if it took no part. */
    Optional<Double> best(String metric, Contender contender) {
        return byMetric.getOrDefault(metric, Map.of()).entrySet().stream()
                .filter(entry -> entry.getKey().contender() == contender)
                .map(entry -> Numbers.median(entry.getValue()))
                .max(Comparator.comparingDouble(median -> merit(metric, median)));
    }

    /** How many times better Saddlebag is than the best of the rivals. */
    double ratio(String metric, List<Contender> rivals) {
        double best = rivals.stream()
                .flatMap(rival -> best(metric, rival).stream())
                .mapToDouble(median -> merit(metric, median))
                .max()
                .orElseThrow();
        return merit(metric, best(metric, Contender.SADDLEBAG).orElseThrow()) / best;
    }

    List<String> notes() {
        return notes.entrySet().stream()
                .map(entry -> entry.getKey().title() + ": " + String.join("; ", entry.getValue()))
                .toList();
    }

    /** A figure turned so that more is better. */
    static double merit(String metric, double value) {
        return metric.endsWith("/s") ? value : 1 / value;
    }

    private void add(String metric, Entrant entrant, double value) {
        byMetric.computeIfAbsent(metric, absent -> new LinkedHashMap<>())
                .computeIfAbsent(entrant, absent -> new ArrayList<>())
                .add(value);
    }

    private void note(Entrant entrant, String text) {
        notes.computeIfAbsent(entrant, absent -> new LinkedHashSet<>()).add(text);
    }

    private static List<String> row(String metric, Entrant entrant, Stream<String> values) {
        return Stream.concat(Stream.of(metric, entrant.contender().name(), entrant.tuning()), values)
                .toList();
    }
}
