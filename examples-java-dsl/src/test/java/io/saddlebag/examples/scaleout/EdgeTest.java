package io.saddlebag.examples.scaleout;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.saddlebag.camel.BrokerComponent;
import io.saddlebag.test.TestBroker;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** An edge Saddlebag and a central Artemis, each of which goes down while the other has messages for it. */
@Tag("slow")
class EdgeTest {
    @RegisterExtension
    final TestBroker edge = new TestBroker();

    private final CamelContext context = new DefaultCamelContext();
    private final ProducerTemplate template = context.createProducerTemplate();
    private ArtemisNode centre;
    private ActiveMQConnectionFactory factory;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        centre = new ArtemisNode(directory, "sales", "prices");
        centre.start();
        // Otherwise the client pauses for two seconds in each attempt that fails.
        factory = new ActiveMQConnectionFactory(centre.url() + "?retryInterval=10");
        edge.attach(context);

        BrokerComponent central = new BrokerComponent();
        central.setConnectionFactory(factory);
        context.addComponent("central", central);

        EdgeRoutes routes = new EdgeRoutes();
        context.addRoutes(routes);
        context.addTemplatedRoutes(routes);
        context.start();
    }

    @AfterEach
    void stop() throws Exception {
        context.stop();
        factory.close();
        centre.stop();
    }

    @Test
    void salesWaitAtTheEdgeWhileTheCentreIsDownEvenIfTheEdgeCrashes() throws Exception {
        List<String> sales = numbered("sale", 40);
        sales.subList(0, 20).forEach(sale -> template.sendBody("direct:sale", sale));
        centre.stop();
        sales.subList(20, 40).forEach(sale -> template.sendBody("direct:sale", sale));

        edge.advance(Duration.ofSeconds(15)); // longer than a failing route's retries last
        edge.crash();
        centre.start();
        edge.advance(Duration.ofSeconds(1));

        edge.assertQueue("sales").isEmpty();
        edge.assertDeadLetters("sales").isEmpty();
        // At least once: an outage between a send and its acknowledgement repeats that sale.
        assertThat(takeFromCentre("sales").stream().distinct()).containsExactlyElementsOf(sales);
    }

    @Test
    void pricesWaitAtTheCentreWhileTheEdgeIsDown() {
        List<String> prices = numbered("price", 20);
        edge.broker().close();
        prices.forEach(price -> template.sendBody("central:queue:prices", price));
        patiently().until(() -> centre.size("prices") == prices.size());

        edge.broker().start();

        patiently().untilAsserted(() -> {
            assertThat(centre.size("prices")).isZero();
            edge.assertQueue("prices").hasBodies(prices.toArray());
        });
    }

    /** Reads up to a mark, since Artemis counts a message twice while it passes to a consumer. */
    private List<String> takeFromCentre(String name) {
        try (JMSContext jms = factory.createContext()) {
            Queue queue = jms.createQueue(name);
            jms.createProducer().send(queue, "end");
            JMSConsumer consumer = jms.createConsumer(queue);
            return Stream.generate(() -> requireNonNull(consumer.receiveBody(String.class, 60_000)))
                    .takeWhile(body -> !body.equals("end"))
                    .toList();
        }
    }

    private static List<String> numbered(String name, int count) {
        return IntStream.range(0, count).mapToObj(i -> name + " " + i).toList();
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60)).dontCatchUncaughtExceptions();
    }
}
