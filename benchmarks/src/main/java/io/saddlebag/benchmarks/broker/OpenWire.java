package io.saddlebag.benchmarks.broker;

import io.saddlebag.benchmarks.child.Ports;
import jakarta.jms.ConnectionFactory;
import java.io.IOException;
import java.net.URI;
import org.apache.activemq.ActiveMQConnectionFactory;

/** ActiveMQ's own client over loopback TCP, set up alike for every broker. */
public final class OpenWire {
    private OpenWire() {}

    public static URI freeAddress() throws IOException {
        return URI.create("tcp://127.0.0.1:" + Ports.free());
    }

    public static ActiveMQConnectionFactory defaultClient(URI address) {
        avoidWildcardSocket();
        return new ActiveMQConnectionFactory(address);
    }

    /** A client that asks the broker to dispatch on a thread of its own, or not. */
    public static ConnectionFactory client(URI address, boolean dispatchAsync) {
        ActiveMQConnectionFactory factory = defaultClient(address);
        factory.setWatchTopicAdvisories(false);
        factory.setCheckForDuplicates(false);
        factory.setAlwaysSessionAsync(false);
        factory.setDispatchAsync(dispatchAsync);
        return factory;
    }

    /** Without these, ActiveMQ's id generator binds a wildcard socket and sleeps. */
    static void avoidWildcardSocket() {
        System.setProperty("activemq.idgenerator.hostname", "localhost");
        System.setProperty("activemq.idgenerator.localport", "1");
    }
}
