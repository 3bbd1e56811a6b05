package io.saddlebag.benchmarks.scale;

import io.saddlebag.Broker;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import io.saddlebag.benchmarks.child.Vitals;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Set;

/** What a persistent broker uses at rest, with a listener, a job and an expiry all waiting. */
final class IdleBroker {
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private IdleBroker() {}

    static void measure(Duration time) throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        use(Broker.builder().dataDirectory(Child.directory()).start());
        Thread.sleep(SETTLING.toMillis());
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            Child.check(
                    others.contains(thread) || thread.getName().startsWith(ThreadCpu.BROKER_THREADS),
                    "the CPU time of " + thread.getName() + " would not be counted");
        }

        long ownNanos = ThreadCpu.nanosDuring(ThreadCpu.BROKER_THREADS, () -> {
            long processAtStart = Vitals.cpuNanos();
            threads.resetPeakThreadCount();
            Thread.sleep(time.toMillis());
            Child.report("process-cpu-percent", 100.0 * (Vitals.cpuNanos() - processAtStart) / time.toNanos());
        });
        Child.report("own-cpu-percent", 100.0 * ownNanos / time.toNanos());
        Child.report("threads", threads.getPeakThreadCount() - others.size());
    }

    private static void use(Broker broker) throws JMSException, InterruptedException {
        Connection connection = broker.connectionFactory().createConnection();
        Ledger ledger = new Ledger(1);
        Session listening = connection.createSession();
        listening
                .createConsumer(listening.createQueue("heard"))
                .setMessageListener(message -> Child.guard(() -> ledger.record(new Bodies().idOf(message))));
        connection.start();

        Session session = connection.createSession();
        Bodies bodies = new Bodies();
        session.createProducer(session.createQueue("heard")).send(bodies.message(session, 0));
        session.createProducer(session.createQueue("unheard"))
                .send(
                        bodies.message(session, 1),
                        DeliveryMode.PERSISTENT,
                        Message.DEFAULT_PRIORITY,
                        Duration.ofDays(1).toMillis());
        new WaitingJobs(broker).fill(1);
        ledger.verify(1);
    }
}
