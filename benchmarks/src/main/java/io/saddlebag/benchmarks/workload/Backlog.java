package io.saddlebag.benchmarks.workload;

import io.saddlebag.benchmarks.broker.RunningBroker;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import jakarta.jms.Connection;

/** A queue far larger than the heap, filled by one JVM and drained by the next. */
final class Backlog {
    private static final Lane LANE = Lane.transacted(1000);

    private Backlog() {}

    static void fill(long size) throws Exception {
        RunningBroker broker = LANE.startBroker();
        try (Connection connection = broker.connect()) {
            Pump.Sender sender = LANE.sender(connection);
            long start = System.nanoTime();
            for (long id = 0; id < size; id++) {
                sender.send(id);
            }
            Child.reportRate("fill-msgs/s", size, start);
        }
        broker.stop();
    }

    static void drain(long size) throws Exception {
        Ledger ledger = new Ledger(size);
        LANE.listen(LANE.startBroker().connect(), ledger);
        ledger.await(1);
        long start = System.nanoTime();
        long early = ledger.count();
        Child.report("restart-ms", Child.millisSinceLaunch());
        ledger.await(size);
        Child.reportRate("drain-msgs/s", size - early, start);
        ledger.verify(size);
    }
}
