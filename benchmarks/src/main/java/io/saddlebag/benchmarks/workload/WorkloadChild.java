package io.saddlebag.benchmarks.workload;

import io.saddlebag.benchmarks.child.Child;

/** Runs one step of a workload on one broker. */
public final class WorkloadChild {
    private WorkloadChild() {}

    public static void main(String[] arguments) {
        Child.runAndHalt(() -> run(arguments[0]));
    }

    private static void run(String step) throws Exception {
        switch (step) {
            case "queue-nonpersistent", "openwire-nonpersistent" -> Throughput.queue(Lane.QUEUE, 1, 1);
            case "queue-persistent-1", "openwire-persistent-1" -> Throughput.queue(Lane.PERSISTENT_QUEUE, 1, 1);
            case "queue-persistent-16", "openwire-persistent-16", "jdbc-16" ->
                Throughput.queue(Lane.PERSISTENT_QUEUE, 16, 4);
            case "queue-store-1" -> Throughput.store(1);
            case "queue-store-16" -> Throughput.store(16);
            case "queue-transacted" -> Throughput.queue(Lane.transacted(100), 1, 1);
            case "topic-fanout" -> Throughput.fanOut(10);
            case "selector" -> SelectorPasses.run();
            case "latency", "openwire-latency" -> Latency.requestAndReply();
            case "round-trip" -> Latency.bareRoundTrip();
            case "camel-route" -> RoutesWorkload.run(false, 1);
            case "camel-route-tx" -> RoutesWorkload.run(true, 4);
            case "camel-pipeline" -> RoutesWorkload.pipeline(false, "");
            case "camel-pipeline-tx" -> RoutesWorkload.pipeline(true, "");
            case "camel-pipeline-window" -> RoutesWorkload.pipeline(true, "&maxPendingCommits=100");
            case "camel-split" -> RoutesWorkload.split();
            case "payments" -> PaymentsWorkload.run();
            case "startup" -> Startup.run(true);
            case "startup-memory" -> Startup.run(false);
            case "backlog" -> BacklogWorkload.fill(Child.number("backlog"));
            case "backlog-drain" -> BacklogWorkload.drain(Child.number("backlog"));
            default -> throw new IllegalArgumentException("There is no step " + step);
        }
    }
}
