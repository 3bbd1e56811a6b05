package io.saddlebag.benchmarks.scale;

import io.saddlebag.Broker;
import io.saddlebag.benchmarks.broker.OpenWire;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Vitals;
import io.saddlebag.config.TransportConnector;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** The two sides of many idle OpenWire connections, each in its own JVM and moved on by the launcher. */
final class IdleConnections {
    /** Starts each line that answers the launcher. */
    static final String ANSWER = "> ";

    private IdleConnections() {}

    /** Answers with its address, and then with its connections, peak threads and live heap whenever it is asked. */
    static void listen() throws IOException {
        URI address = OpenWire.freeAddress();
        Broker broker = Broker.builder()
                .dataDirectory(Child.directory())
                .configure(settings -> settings.connector(TransportConnector.of("openwire", address)))
                .start();
        Child.say(ANSWER + address);
        while (true) {
            Child.awaitLauncher();
            int threads = ManagementFactory.getThreadMXBean().getPeakThreadCount();
            Child.say(ANSWER + broker.admin().connections().size() + " " + threads + " " + Vitals.liveHeapMib());
        }
    }

    /** Opens a few connections and then the rest, and after each stage passes a message between the first and last. */
    static void connect(URI address, long few, long all) throws IOException, JMSException, InterruptedException {
        ConnectionFactory factory = OpenWire.client(address, true);
        List<Connection> connections = new ArrayList<>();
        for (long count : new long[] {few, all}) {
            while (connections.size() < count) {
                Connection connection = factory.createConnection();
                connection.start();
                connections.add(connection);
            }
            Thread.sleep(2000);
            passOneMessage(connections.get(0), connections.get(connections.size() - 1), count);
            Child.say(ANSWER + count);
            Child.awaitLauncher();
        }
    }

    private static void passOneMessage(Connection from, Connection to, long id) throws JMSException {
        Bodies bodies = new Bodies();
        try (Session sending = from.createSession();
                Session receiving = to.createSession()) {
            sending.createProducer(sending.createQueue("alive")).send(bodies.message(sending, id));
            Message message =
                    receiving.createConsumer(receiving.createQueue("alive")).receive(10_000);
            Child.check(message != null && bodies.idOf(message) == id, "an idle connection no longer works");
        }
    }
}
