package io.saddlebag.benchmarks.scale;

import io.saddlebag.benchmarks.launch.ChildJvm;
import io.saddlebag.benchmarks.launch.ChildProcess;
import io.saddlebag.benchmarks.launch.Figures;
import io.saddlebag.benchmarks.launch.Library;
import io.saddlebag.benchmarks.launch.RunFailure;
import io.saddlebag.benchmarks.launch.Scratch;
import io.saddlebag.benchmarks.report.Finding;
import io.saddlebag.benchmarks.report.Numbers;
import io.saddlebag.benchmarks.workload.WorkloadChild;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Starts the JVMs of each check, and holds their figures against its targets. */
record Checks(double fraction) {
    private static final Duration LIMIT = Duration.ofMinutes(15);

    /** A check, given an empty directory. */
    @FunctionalInterface
    interface Run {
        List<Finding> in(Scratch scratch) throws IOException, RunFailure;
    }

    /** A check by the name that the command line knows. */
    record Check(String name, Run run) {}

    /** Checks at this fraction of their full sizes. */
    List<Check> all() {
        return List.of(
                new Check("disk", DiskLimits::measure),
                new Check("scheduler", this::scheduler),
                new Check("scheduler-cost", this::schedulerCost),
                new Check("backlog", this::backlog),
                new Check("backlog-cost", scratch -> backlogCost(scratch, "", "")),
                new Check(
                        "backlog-cost-cleaning",
                        scratch -> backlogCost(scratch, "&broker.cleanupInterval=250", ", cleaning every 250 ms")),
                new Check("backup", this::backup),
                new Check("connections", this::connections),
                new Check("idle", this::idle),
                new Check("protocol-cpu", this::protocolCpu));
    }

    private List<Finding> scheduler(Scratch scratch) throws IOException, RunFailure {
        long jobs = size(200_000);
        Figures figures =
                child(scratch, Library.ENGINE, jobs).options("-Xmx128m").run("lateness", LIMIT);
        return List.of(
                heap("Live heap with " + count(jobs) + " jobs waiting, MiB", figures.get("heap-MiB"), 128),
                atMost("Lateness of 99% of firings meanwhile, ms", figures.get("p99-ms"), 20));
    }

    private List<Finding> schedulerCost(Scratch scratch) throws IOException, RunFailure {
        long many = size(1_000_000);
        long few = many / 100;
        Figures figures = child(scratch, Library.ENGINE, many)
                .property("few", few)
                .options("-Xmx512m")
                .run("job-costs", LIMIT);
        double logarithmic = Math.log((double) many) / Math.log((double) few);
        String among = " a job among " + count(few) + " and " + count(many) + ", µs";
        return List.of(
                growth("Adding" + among, figures.get("add-us-few"), figures.get("add-us-many"), logarithmic),
                growth("Cancelling" + among, figures.get("cancel-us-few"), figures.get("cancel-us-many"), logarithmic));
    }

    private List<Finding> backlog(Scratch scratch) throws IOException, RunFailure {
        long depth = size(1_000_000);
        ChildJvm jvm = child(scratch, Library.ENGINE, depth).options("-Xmx128m");
        Figures figures = fillAndDrain(jvm, "priority-fill", "priority-drain");
        return List.of(
                heap("Live heap with " + count(depth) + " messages waiting, MiB", figures.get("heap-MiB"), 128),
                atMost("Restart on them, from launch to the first message, ms", figures.get("restart-ms"), 3000));
    }

    private List<Finding> backlogCost(Scratch scratch, String options, String remark) throws IOException, RunFailure {
        long shallow = size(1_000_000);
        Figures before;
        try (Scratch own = Scratch.create()) {
            before = plainBacklog(own, shallow, options);
        }
        Figures after = plainBacklog(scratch, shallow * 10, options);
        String among = " a message of " + count(shallow) + " and of " + count(shallow * 10) + remark + ", µs";
        BiFunction<String, String, Finding> cost =
                (action, rate) -> growth(action + among, 1e6 / before.get(rate), 1e6 / after.get(rate), 1.5);
        String restart = "Restart on " + count(shallow) + " messages and on " + count(shallow * 10) + remark + ", ms";
        return List.of(
                cost.apply("Sending", "warm-fill-msgs/s"),
                cost.apply("Receiving", "warm-drain-msgs/s"),
                growth(restart, before.get("restart-ms"), after.get("restart-ms"), 10));
    }

    private List<Finding> backup(Scratch scratch) throws IOException, RunFailure {
        long depth = size(1_000_000);
        Figures figures = new ChildJvm(
                        ScaleChild.class, scratch, List.of(Library.ENGINE, Library.COMPONENT, Library.CAMEL))
                .property("size", depth)
                .property("quiet", size(5000))
                .options("-Xmx256m")
                .run("backup", LIMIT);
        double usual = figures.get("usual-msgs/s");
        double during = figures.get("during-msgs/s");
        return List.of(new Finding(
                "A route's rate without and during the backup of " + count(depth) + " messages, msgs/s",
                Numbers.format(usual) + ", then " + Numbers.format(during) + " for "
                        + Numbers.format(figures.get("backup-s")) + " s: " + Math.round(100 * during / usual) + "%",
                "at least 70%",
                during >= 0.7 * usual));
    }

    private List<Finding> connections(Scratch scratch) throws IOException, RunFailure {
        long few = 100;
        long all = Math.max(2 * few, Math.round(5000 * fraction));
        try (ChildProcess server =
                        child(scratch, Library.SERVER, all).options("-Xmx256m").start("listen");
                ChildProcess clients = child(scratch, Library.SERVER, all)
                        .options("-Xmx3g", "-Xss256k")
                        .property("few", few)
                        .property("address", server.await(IdleConnections.ANSWER, LIMIT))
                        .start("connect")) {
            Load before = Load.await(server, clients);
            clients.tell("go on");
            Load after = Load.await(server, clients);
            return List.of(
                    new Finding(
                            "Idle OpenWire connections held",
                            count(after.connections()),
                            count(all),
                            after.connections() == all),
                    heap("Live heap with them, MiB", after.heapMib(), 256),
                    new Finding(
                            "The JVM's peak threads with " + few + " and with all of them",
                            before.threads() + ", then " + after.threads(),
                            "rises by at most the engine's 2 workers",
                            after.threads() - before.threads() <= 2));
        }
    }

    private List<Finding> idle(Scratch scratch) throws IOException, RunFailure {
        Figures figures = child(scratch, Library.ENGINE, size(10_000)).run("idle", LIMIT);
        return List.of(
                atMost("Threads of an idle broker with one listener", figures.get("threads"), 4),
                atMost("Their CPU, % of a core", figures.get("own-cpu-percent"), 0.1),
                atMost("The whole JVM's CPU, % of a core", figures.get("process-cpu-percent"), 1));
    }

    private List<Finding> protocolCpu(Scratch scratch) throws IOException, RunFailure {
        Figures figures = new ChildJvm(ScaleChild.class, scratch, List.of(Library.SERVER, Library.QPID))
                .property("warm", size(40_000))
                .property("passes", Math.max(1, Math.round(15 * fraction)))
                .options("-Xms1g", "-Xmx1g")
                .run("protocol-cpu", LIMIT);
        List<Finding> findings = new ArrayList<>();
        for (ProtocolCpu.Traffic traffic : ProtocolCpu.Traffic.values()) {
            findings.add(growth(
                    "The broker's CPU for an OpenWire and an AMQP message, " + traffic.description + ", µs",
                    figures.get(traffic + "-openwire-us"),
                    figures.get(traffic + "-amqp-us"),
                    2));
            double openWire = figures.get(traffic + "-openwire-msgs/s");
            double amqp = figures.get(traffic + "-amqp-msgs/s");
            double least = 0.95 * traffic.perSecond;
            findings.add(new Finding(
                    "Their rates, msgs/s",
                    Numbers.format(openWire) + ", then " + Numbers.format(amqp),
                    least > 0 ? "both at least " + Numbers.format(least) : "",
                    Math.min(openWire, amqp) >= least));
        }
        if (!figures.notes().isEmpty()) {
            findings.add(Finding.of("The JIT after the warm-up", "still busy, so the CPU may be overstated"));
        }
        return findings;
    }

    /** What the server says of itself once the clients have opened a stage of their connections. */
    private record Load(long connections, int threads, double heapMib) {
        static Load await(ChildProcess server, ChildProcess clients) throws IOException, RunFailure {
            clients.await(IdleConnections.ANSWER, LIMIT);
            server.tell("report");
            String[] words = server.await(IdleConnections.ANSWER, LIMIT).split(" ", -1);
            return new Load(Long.parseLong(words[0]), Integer.parseInt(words[1]), Double.parseDouble(words[2]));
        }
    }

    private static Figures plainBacklog(Scratch scratch, long depth, String options) throws IOException, RunFailure {
        ChildJvm jvm = new ChildJvm(WorkloadChild.class, scratch, List.of(Library.ENGINE))
                .options("-Xms2g", "-Xmx2g")
                .property("broker", "SADDLEBAG")
                .property("knob.options", options)
                .property("backlog", depth);
        return fillAndDrain(jvm, "backlog", "backlog-drain");
    }

    private static Figures fillAndDrain(ChildJvm jvm, String fill, String drain) throws IOException, RunFailure {
        Figures figures = jvm.run(fill, LIMIT);
        figures.addAll(jvm.run(drain, LIMIT));
        return figures;
    }

    private static ChildJvm child(Scratch scratch, Library library, long size) {
        return new ChildJvm(ScaleChild.class, scratch, List.of(library)).property("size", size);
    }

    /** In whole thousands, and at least one of them. */
    private long size(long full) {
        return Math.max(1, Math.round(full * fraction / 1000)) * 1000;
    }

    private static String count(long count) {
        return Numbers.format((double) count);
    }

    private static Finding atMost(String name, double figure, double most) {
        return new Finding(name, Numbers.format(figure), "at most " + Numbers.format(most), figure <= most);
    }

    /** Met by getting this far: a child that runs out of heap fails its run. */
    private static Finding heap(String name, double figure, int limitMib) {
        return new Finding(name, Numbers.format(figure), "runs under `-Xmx" + limitMib + "m`", true);
    }

    private static Finding growth(String name, double before, double after, double most) {
        String figure = Numbers.format(before) + ", then " + Numbers.format(after) + ": "
                + Numbers.format(after / before) + "×";
        return new Finding(name, figure, "at most " + Numbers.format(most) + "×", after / before <= most);
    }
}
