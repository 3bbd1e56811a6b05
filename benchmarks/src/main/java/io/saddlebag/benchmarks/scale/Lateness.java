package io.saddlebag.benchmarks.scale;

import io.saddlebag.Broker;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import io.saddlebag.benchmarks.child.Vitals;
import io.saddlebag.jms.ScheduledMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Arrays;
import java.util.SplittableRandom;

/** How late jobs reach a listener while many others wait. */
final class Lateness {
    private static final int FIRINGS = 2000;
    private static final long PAUSE_MILLIS = 4;
    private static final String DUE = "due";

    private Lateness() {}

    static void measure(long waiting) throws JMSException, InterruptedException {
        Broker broker = Broker.builder().dataDirectory(Child.directory()).start();
        new WaitingJobs(broker).fill(waiting);
        Connection connection = broker.connectionFactory().createConnection();
        Ledger ledger = new Ledger(FIRINGS);
        long[] late = new long[FIRINGS];
        Session session = connection.createSession();
        Bodies bodies = new Bodies();
        session.createConsumer(session.createQueue("soon"))
                .setMessageListener(message -> Child.guard(() -> {
                    long id = bodies.idOf(message);
                    late[(int) id] = System.currentTimeMillis() - message.getLongProperty(DUE);
                    ledger.record(id);
                }));
        connection.start();
        schedule(connection.createSession());
        ledger.verify(FIRINGS);

        Arrays.sort(late);
        Child.check(late[0] >= 0, "a job fired early");
        Child.check(broker.admin().schedules().count() == waiting, "the waiting jobs are not all there");
        Child.report("p99-ms", (double) late[FIRINGS * 99 / 100]);
        Child.report("heap-MiB", Vitals.liveHeapMib());
    }

    /** A job's time is counted from before its send, so the send's own sync counts as lateness. */
    private static void schedule(Session session) throws JMSException, InterruptedException {
        MessageProducer producer = session.createProducer(session.createQueue("soon"));
        SplittableRandom random = new SplittableRandom(1);
        Bodies bodies = new Bodies();
        for (int id = 0; id < FIRINGS; id++) {
            long delay = random.nextLong(500, 1500);
            Message message = bodies.message(session, id);
            message.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, delay);
            message.setLongProperty(DUE, System.currentTimeMillis() + delay);
            producer.send(message);
            Thread.sleep(PAUSE_MILLIS);
        }
    }
}
