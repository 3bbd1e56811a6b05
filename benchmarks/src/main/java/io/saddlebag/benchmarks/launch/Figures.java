package io.saddlebag.benchmarks.launch;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a child has reported: values by metric, in order, and notes that qualify them. */
public final class Figures {
    private final Map<String, Double> values = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();

    /** Takes a line of a child's output. Lines that are neither figures nor notes are a broker's own. */
    public void read(String line) {
        if (line.startsWith("= ")) {
            String[] words = line.split(" ", 3);
            put(words[1], Double.parseDouble(words[2]));
        } else if (line.startsWith("! ")) {
            notes.add(line.substring(2));
        }
    }

    public void put(String metric, double value) {
        values.put(metric, value);
    }

    public void addAll(Figures more) {
        values.putAll(more.values);
        notes.addAll(more.notes);
    }

    public double get(String metric) {
        return Objects.requireNonNull(values.get(metric), () -> "no figure " + metric + " among " + values);
    }

    public Map<String, Double> values() {
        return Collections.unmodifiableMap(values);
    }

    public Set<String> notes() {
        return Collections.unmodifiableSet(notes);
    }
}
