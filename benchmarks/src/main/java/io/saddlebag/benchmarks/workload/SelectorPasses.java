package io.saddlebag.benchmarks.workload;

import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Arrays;

/** The time for a new consumer to take its 100 matches out of 100,000, each pass with another selector. */
final class SelectorPasses {
    private static final int DEPTH = 100_000;
    private static final int KEYS = 1000;
    private static final int WARM_PASSES = 20;
    private static final int MEASURED_PASSES = 11;
    private static final long STALL_MILLIS = 5000;

    private final Ledger ledger = new Ledger(DEPTH);
    private final Bodies bodies = new Bodies();
    private final Session session;
    private final Destination queue;

    private SelectorPasses(Session session) throws JMSException {
        this.session = session;
        this.queue = Lane.QUEUE.destination(session);
    }

    static void run() throws Exception {
        SelectorPasses passes =
                new SelectorPasses(Lane.QUEUE.session(Lane.QUEUE.startBroker().connect()));
        passes.fill();
        double[] millis = new double[WARM_PASSES + MEASURED_PASSES];
        for (int key = 0; key < millis.length; key++) {
            millis[key] = passes.pass(key);
            if (Double.isInfinite(millis[key])) {
                Child.report("pass-ms", millis[key]);
                return;
            }
        }
        Arrays.sort(millis, WARM_PASSES, millis.length);
        Child.report("pass-ms", millis[WARM_PASSES + MEASURED_PASSES / 2]);
        Child.report("first-pass-ms", millis[0]);
        passes.verifyTheRest();
    }

    private void fill() throws JMSException, InterruptedException {
        MessageProducer producer = Lane.QUEUE.producer(session, queue);
        for (int id = 0; id < DEPTH; id++) {
            Message message = bodies.message(session, id);
            message.setIntProperty("k", id % KEYS);
            producer.send(message);
        }
        Thread.sleep(1000); // Sends that are not persistent may still be on their way.
    }

    /** Milliseconds, or infinity if the broker stops handing out matches. */
    private double pass(int key) throws JMSException {
        long start = System.nanoTime();
        try (MessageConsumer consumer = session.createConsumer(queue, "k = " + key)) {
            for (int i = 0; i < DEPTH / KEYS; i++) {
                Message message = consumer.receive(STALL_MILLIS);
                if (message == null) {
                    return Double.POSITIVE_INFINITY;
                }
                Child.check(ledger.record(bodies.idOf(message)) % KEYS == key, "the selector was ignored");
            }
            return (System.nanoTime() - start) / 1e6;
        }
    }

    private void verifyTheRest() throws JMSException, InterruptedException {
        session.createConsumer(queue)
                .setMessageListener(message -> Child.guard(() -> ledger.record(bodies.idOf(message))));
        ledger.verify(DEPTH);
    }
}
