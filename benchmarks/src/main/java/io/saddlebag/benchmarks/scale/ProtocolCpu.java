package io.saddlebag.benchmarks.scale;

import io.saddlebag.Broker;
import io.saddlebag.benchmarks.broker.OpenWire;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import io.saddlebag.benchmarks.child.Ports;
import io.saddlebag.benchmarks.child.WarmUp;
import io.saddlebag.benchmarks.report.Numbers;
import io.saddlebag.config.TransportConnector;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.qpid.jms.JmsConnectionFactory;

/** The CPU time of the broker's own threads for a message, over OpenWire and over AMQP. The two take turns. */
final class ProtocolCpu {
    /** Under the second that an idle worker lives, since {@link ThreadCpu} fails if a thread both starts and ends. */
    private static final long PASS_NANOS = 500_000_000;

    private static final int ATTEMPTS = 5;

    /** How far the producer may run ahead of the listener. */
    private static final int WINDOW = 2000;

    private ProtocolCpu() {}

    /** How the producer sends. */
    enum Traffic {
        PACED("non-persistent at 5,000 a second", DeliveryMode.NON_PERSISTENT, 5000),
        FLAT_OUT("non-persistent flat out", DeliveryMode.NON_PERSISTENT, 0),
        PERSISTENT("persistent with one waiting sender", DeliveryMode.PERSISTENT, 0);

        final String description;

        /** The pace, or 0 for none. */
        final int perSecond;

        private final int deliveryMode;

        Traffic(String description, int deliveryMode, int perSecond) {
            this.description = description;
            this.deliveryMode = deliveryMode;
            this.perSecond = perSecond;
        }
    }

    static void measure(long passes) throws Exception {
        URI openWire = OpenWire.freeAddress();
        URI amqp = URI.create("amqp://127.0.0.1:" + Ports.free());
        Broker unused = Broker.builder()
                .dataDirectory(Child.directory())
                .configure(settings -> settings.connector(TransportConnector.of("openwire", openWire))
                        .connector(TransportConnector.of("amqp", amqp)))
                .start();
        List<ClientPair> pairs = List.of(
                new ClientPair("openwire", OpenWire.defaultClient(openWire)),
                new ClientPair("amqp", new JmsConnectionFactory(amqp)));

        Thread warmUp = Child.spawn(WarmUp::await);
        while (warmUp.isAlive()) {
            for (Traffic traffic : Traffic.values()) {
                for (ClientPair pair : pairs) {
                    pair.pass(traffic);
                }
            }
        }

        Map<String, List<Double>> samples = new LinkedHashMap<>();
        for (Traffic traffic : Traffic.values()) {
            for (long i = 0; i < passes; i++) {
                for (ClientPair pair : pairs) {
                    pair.measuredPass(traffic)
                            .forEach((metric, value) -> samples.computeIfAbsent(metric, first -> new ArrayList<>())
                                    .add(value));
                }
            }
        }
        for (ClientPair pair : pairs) {
            pair.ledger.verify(pair.sent);
        }
        samples.forEach((metric, values) -> Child.report(metric, Numbers.median(values)));
    }

    /** A producer and a listener on one queue, each with a connection of its own. */
    private static final class ClientPair {
        private final Ledger ledger = new Ledger(Ledger.PLENTY);
        private final Bodies bodies = new Bodies();
        private final String protocol;
        private final Session session;
        private final MessageProducer producer;
        private long sent;
        private double lastRate;

        ClientPair(String protocol, ConnectionFactory factory) throws JMSException {
            this.protocol = protocol;
            session = factory.createConnection().createSession(false, Session.AUTO_ACKNOWLEDGE);
            producer = session.createProducer(session.createQueue(protocol));

            Connection connection = factory.createConnection();
            Session listening = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            Bodies heard = new Bodies();
            listening
                    .createConsumer(listening.createQueue(protocol))
                    .setMessageListener(message -> Child.guard(() -> ledger.record(heard.idOf(message))));
            connection.start();
        }

        /** Repeats a pass whose CPU time cannot all be read. A failure of the pass itself ends the JVM. */
        Map<String, Double> measuredPass(Traffic traffic) throws Exception {
            String metric = traffic + "-" + protocol;
            for (int attempt = 1; ; attempt++) {
                long first = sent;
                try {
                    long nanos =
                            ThreadCpu.nanosDuring(ThreadCpu.BROKER_THREADS, () -> Child.guard(() -> pass(traffic)));
                    return Map.of(metric + "-us", nanos / 1e3 / (sent - first), metric + "-msgs/s", lastRate);
                } catch (IllegalStateException threadEnded) {
                    if (attempt == ATTEMPTS) {
                        throw threadEnded;
                    }
                }
            }
        }

        /** Returns when the listener has all that was sent. */
        void pass(Traffic traffic) throws JMSException, InterruptedException {
            producer.setDeliveryMode(traffic.deliveryMode);
            long interval = traffic.perSecond == 0 ? 0 : 1_000_000_000 / traffic.perSecond;
            long first = sent;
            long start = System.nanoTime();
            for (long now = 0; now < PASS_NANOS; now = System.nanoTime() - start) {
                long early = (sent - first) * interval - now;
                if (early > 0) {
                    LockSupport.parkNanos(early);
                } else {
                    ledger.await(sent - WINDOW);
                    producer.send(bodies.message(session, sent++));
                }
            }
            ledger.await(sent);
            lastRate = (sent - first) * 1e9 / (System.nanoTime() - start);
        }
    }
}
