package io.saddlebag.benchmarks.scale;

import io.saddlebag.benchmarks.child.Child;
import java.net.URI;
import java.time.Duration;

/** Runs one step of a check. */
public final class ScaleChild {
    private ScaleChild() {}

    public static void main(String[] arguments) {
        Child.runAndHalt(() -> run(arguments[0]));
    }

    private static void run(String step) throws Exception {
        switch (step) {
            case "lateness" -> Lateness.measure(Child.number("size"));
            case "job-costs" -> JobCosts.measure(Child.number("few"), Child.number("size"));
            case "priority-fill" -> PriorityBacklog.fill(Child.number("size"));
            case "priority-drain" -> PriorityBacklog.drain(Child.number("size"));
            case "backup" -> RouteDuringBackup.measure(Child.number("size"), Child.number("quiet"));
            case "listen" -> IdleConnections.listen();
            case "connect" ->
                IdleConnections.connect(
                        URI.create(Child.setting("address")), Child.number("few"), Child.number("size"));
            case "idle" -> IdleBroker.measure(Duration.ofMillis(Child.number("size")));
            case "protocol-cpu" -> ProtocolCpu.measure(Child.number("passes"));
            default -> throw new IllegalArgumentException("There is no step " + step);
        }
    }
}
