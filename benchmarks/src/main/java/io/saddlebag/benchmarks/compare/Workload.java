package io.saddlebag.benchmarks.compare;

import static io.saddlebag.benchmarks.compare.SpeedTarget.atMostTwice;
import static io.saddlebag.benchmarks.compare.SpeedTarget.rate;
import static io.saddlebag.benchmarks.compare.SpeedTarget.shown;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One row or more of the comparison.
 *
 * @param activeMq its candidate tunings, with spaces between them and the usual best first
 * @param artemis the same; empty if it takes no part
 */
record Workload(String name, String activeMq, String artemis, List<SpeedTarget> targets) {
    private static final String THREADS = "inline=3 inline=2 inline=1";
    private static final String FEW_THREADS = "inline=1 inline=2";
    private static final String STORE = "inline=1 inline=2 skip=true inline=2:skip=true";
    private static final String QUEUED = "direct=false direct=true";
    private static final String DIRECT = "direct=true direct=false";
    private static final String ONE_WRITER =
            "timeout=0 timeout=100000 journal=ASYNCIO:timeout=20000 journal=MAPPED:timeout=0";
    private static final String MANY_WRITERS =
            "timeout=100000 timeout=500000 journal=ASYNCIO:timeout=100000 journal=ASYNCIO:timeout=500000";
    private static final String BIG_BATCHES = "timeout=500000 timeout=100000 journal=ASYNCIO:timeout=500000";
    private static final String ROUTES = "pool=true pool=false pool=true:inline=0 pool=true:skip=true";
    private static final String STAGES =
            "pool=true pool=false pool=true:timeout=0 pool=true:timeout=20000 pool=true:journal=ASYNCIO:timeout=20000";
    private static final String SPLIT = "pool=false pool=true pool=true:timeout=500000 pool=true:journal=ASYNCIO";

    static final List<Workload> ALL = List.of(
            of("camel-route", "inline=0 inline=1 inline=0:pool=true", DIRECT + " pool=true", rate(3)),
            of(
                    "camel-route-tx",
                    "pool=true pool=false inline=0 skip=true",
                    "pool=true pool=false journal=ASYNCIO timeout=500000",
                    rate(2)),
            of("camel-pipeline", ROUTES, STAGES, rate(6)),
            of("camel-pipeline-tx", ROUTES, STAGES, rate(4)),
            of("camel-pipeline-window", ROUTES, STAGES, rate(15)),
            of("camel-split", ROUTES, SPLIT, rate(3)),
            of("queue-nonpersistent", THREADS, QUEUED, rate(3)),
            of("queue-persistent-1", STORE, ONE_WRITER, rate(1.8)),
            of("queue-persistent-16", STORE, MANY_WRITERS, rate(3)),
            of("queue-store-1", "inline=1", ONE_WRITER, shown("msgs/s")),
            of("queue-store-16", FEW_THREADS, BIG_BATCHES, shown("msgs/s")),
            of("queue-transacted", FEW_THREADS, BIG_BATCHES, rate(4)),
            of("topic-fanout", THREADS, DIRECT, rate(2)),
            of(
                    "selector",
                    "page=100000:inline=1 page=100000:inline=0 page=200:inline=1",
                    QUEUED,
                    SpeedTarget.of("pass-ms", 3)),
            of("latency", THREADS, DIRECT, atMostTwice(Contender.BARE, "p50-us"), shown("p99-us")),
            of(
                    "startup",
                    "prealloc=sparse_file",
                    "files=2",
                    SpeedTarget.of("cold-ms", 2),
                    shown("idle-threads"),
                    shown("jars-MiB")),
            of("startup-memory", "inline=1", "direct=false", shown("cold-ms")),
            of(
                    "backlog",
                    "heap=25:inline=1",
                    "heap=25:window=1048576",
                    SpeedTarget.of("fill-msgs/s", 4),
                    SpeedTarget.of("drain-msgs/s", 3),
                    SpeedTarget.of("restart-ms", 1.5)),
            of("openwire-nonpersistent", THREADS, "", rate(1)),
            of("openwire-latency", "inline=3 inline=2", "", SpeedTarget.of("p50-us", 1)),
            of("openwire-persistent-1", FEW_THREADS, "", rate(1)),
            of("openwire-persistent-16", FEW_THREADS, "", rate(1)),
            of("jdbc-16", FEW_THREADS, "", rate(3)),
            of(
                    "payments",
                    "inline=1 inline=2 inline=0 inline=1:flushes=100000 inline=1:log=files",
                    "timeout=100000 timeout=0 timeout=500000 direct=true journal=ASYNCIO:timeout=20000 flushes=100000 log=files",
                    rate(3),
                    new SpeedTarget("msgs/s", 0.7, Contender.AT_LEAST_ONCE)));

    private static Workload of(String name, String activeMq, String artemis, SpeedTarget... targets) {
        return new Workload(name, activeMq, artemis, List.of(targets));
    }

    boolean usesCamel() {
        return name.startsWith("camel-") || writesPayments();
    }

    boolean usesTcp() {
        return name.startsWith("openwire-");
    }

    boolean usesDatabase() {
        return name.startsWith("jdbc-");
    }

    boolean writesPayments() {
        return name.equals("payments");
    }

    /** Over a socket or a database no tuning is known to be the best, so there every one is always run. */
    List<Entrant> entrants(boolean everyTuning) {
        int tunings = everyTuning || usesTcp() || usesDatabase() ? Integer.MAX_VALUE : 1;
        List<Entrant> entrants = new ArrayList<>(List.of(new Entrant(Contender.SADDLEBAG, "")));
        entrants.addAll(tuned(Contender.ACTIVEMQ, activeMq, tunings));
        entrants.addAll(tuned(Contender.ARTEMIS, artemis, tunings));
        targets.stream()
                .flatMap(target -> Stream.ofNullable(target.rival()))
                .filter(rival -> !Contender.BROKERS.contains(rival))
                .forEach(rival -> entrants.add(new Entrant(rival, "")));
        return entrants;
    }

    private static List<Entrant> tuned(Contender peer, String candidates, int most) {
        return Stream.of(candidates.split(" "))
                .filter(tuning -> !tuning.isEmpty())
                .limit(most)
                .map(tuning -> new Entrant(peer, tuning))
                .toList();
    }
}
