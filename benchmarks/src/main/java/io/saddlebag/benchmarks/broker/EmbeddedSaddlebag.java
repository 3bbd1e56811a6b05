package io.saddlebag.benchmarks.broker;

import io.saddlebag.jms.BrokerConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Saddlebag made by a {@code vm://} URL, and at its defaults in every comparison. */
final class EmbeddedSaddlebag implements RunningBroker {
    private final String url;
    private final BrokerConnectionFactory factory;

    EmbeddedSaddlebag(@Nullable Path directory) throws JMSException {
        String store = directory == null ? "broker.persistent=false" : "broker.dataDirectory=" + directory;
        url = "vm://bench?" + store + Setup.knob("options", "");
        factory = new BrokerConnectionFactory(url);
        factory.createConnection().close(); // The first connection starts it.
    }

    @Override
    public ConnectionFactory factory() {
        return factory;
    }

    String url() {
        return url;
    }

    @Override
    public void stop() {
        factory.close();
    }
}
