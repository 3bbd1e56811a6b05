package io.saddlebag.benchmarks.workload;

import io.saddlebag.benchmarks.broker.RunningBroker;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Vitals;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.Arrays;

/** From the launch of the process to the first message, and then later starts and stops in the same JVM. */
final class Startup {
    private static final int WARM_STARTS = 5;

    private Startup() {}

    static void run(boolean persistent) throws Exception {
        Lane lane = persistent ? Lane.PERSISTENT_QUEUE : Lane.QUEUE;
        int threadsBefore = Vitals.threads();
        RunningBroker cold = start(lane, "cold");
        try (Connection connection = cold.connect()) {
            passOneMessage(lane, connection);
            Child.report("cold-ms", Child.millisSinceLaunch());
            Thread.sleep(1000);
            Child.report("idle-threads", Vitals.threads() - threadsBefore);
        }
        cold.stop();

        double[] millis = new double[WARM_STARTS];
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            RunningBroker warm = start(lane, "warm" + i);
            try (Connection connection = warm.connect()) {
                passOneMessage(lane, connection);
            }
            warm.stop();
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        Child.report("warm-start-stop-ms", millis[WARM_STARTS / 2]);
    }

    private static RunningBroker start(Lane lane, String directory) throws Exception {
        return RunningBroker.start(lane.persistent() ? Child.directory().resolve(directory) : null);
    }

    private static void passOneMessage(Lane lane, Connection connection) throws JMSException {
        Session session = lane.session(connection);
        Destination queue = lane.destination(session);
        Bodies bodies = new Bodies();
        lane.producer(session, queue).send(bodies.message(session, 0));
        Message message = session.createConsumer(queue).receive(10_000);
        Child.check(message != null && bodies.idOf(message) == 0, "the first message did not arrive");
    }
}
