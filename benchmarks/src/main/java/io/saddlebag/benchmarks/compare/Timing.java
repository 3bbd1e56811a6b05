package io.saddlebag.benchmarks.compare;

import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** The options that say how long a comparison runs. */
final class Timing {
    @Option(names = "--rounds", description = "Runs of each broker, whose median counts.")
    int rounds = 3;

    @Option(names = "--warm", description = "The longest warm-up, in milliseconds. It ends once the JIT is idle.")
    int warmMillis = 12_000;

    @Option(names = "--measure", description = "The time measured, in milliseconds.")
    int measureMillis = 3000;

    @Option(names = "--backlog", description = "The backlog's depth, in thousands of messages.")
    int backlogThousands = 1000;

    Map<String, Number> byOption() {
        return new TreeMap<>(Map.of(
                "--rounds", rounds, "--warm", warmMillis, "--measure", measureMillis, "--backlog", backlogThousands));
    }
}
