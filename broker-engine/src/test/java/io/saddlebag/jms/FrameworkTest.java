package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.DeadLetter;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

/** Drives the provider through the libraries that applications put in front of it. */
class FrameworkTest extends ProviderFixture {
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    private final JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();

    @BeforeEach
    void fillPool() {
        pool.setConnectionFactory(factory);
    }

    @AfterEach
    void emptyPool() {
        pool.stop();
    }

    @Test
    void jmsTemplateWorksBareCachedAndPooled() {
        for (ConnectionFactory through : List.of(factory, new CachingConnectionFactory(factory), pool)) {
            JmsTemplate template = new JmsTemplate(through);
            template.setReceiveTimeout(JmsTemplate.RECEIVE_TIMEOUT_NO_WAIT);
            template.setDeliveryDelay(1000);

            template.convertAndSend("orders", Map.of("size", 3));

            assertThat(template.receive("orders")).isNull();
            timer.advance(Duration.ofSeconds(1));
            assertThat(template.receiveAndConvert("orders")).isEqualTo(Map.of("size", 3));
        }
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void sharedSubscriptionsAndDelaysWorkThroughBothApis(boolean pooled, boolean durable) throws Exception {
        ConnectionFactory through = pooled ? pool : factory;
        try (Connection classic = through.createConnection();
                JMSContext context = through.createContext()) {
            classic.start();
            Session shared = classic.createSession();
            MessageConsumer first = durable
                    ? shared.createSharedDurableConsumer(topic, "audit")
                    : shared.createSharedConsumer(topic, "audit");
            JMSConsumer second = durable
                    ? context.createSharedDurableConsumer(topic, "audit")
                    : context.createSharedConsumer(topic, "audit");

            MessageProducer producer = shared.createProducer(topic);
            producer.setDeliveryDelay(1000);
            producer.send(shared.createTextMessage("a"));
            // The JMSProducer of pooled-jms refuses any delay, whatever the provider.
            factory.createContext()
                    .createProducer()
                    .setDeliveryDelay(1000)
                    .send(topic, "b")
                    .send(topic, "c");
            MessageConsumer latecomer = shared.createConsumer(topic);
            assertThat(drain(first)).isEmpty();
            timer.advance(Duration.ofSeconds(1));

            assertThat(text(next(first))).isEqualTo("a");
            assertThat(text(second.receive(PATIENCE_MILLIS))).isEqualTo("b");
            assertThat(drain(latecomer)).isEmpty();
            first.close();
            second.close();
            assertThat(drain(
                            durable
                                    ? shared.createSharedDurableConsumer(topic, "audit")
                                    : shared.createSharedConsumer(topic, "audit")))
                    .isEqualTo(durable ? List.of("c") : List.of());
        }
    }

    @Test
    void aListenerContainerRetriesAFailureAndRecoversFromARestart() throws Exception {
        DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(pool);
        container.setDestinationName("orders");
        container.setSessionTransacted(true);
        container.setRecoveryInterval(10);
        container.setReceiveTimeout(50);
        container.setErrorHandler(expected -> {});
        container.setMessageListener(listener(message -> {
            seen.add(text(message));
            if (!message.getJMSRedelivered()) {
                throw new IllegalArgumentException("expected by the test");
            }
        }));
        container.afterPropertiesSet();
        container.start();
        try {
            send(queue, "before");
            assertThat(List.of(take(seen), take(seen))).containsOnly("before");

            host.stop();
            host.start();
            new JmsTemplate(factory).convertAndSend("orders", "after");

            patiently().until(() -> Collections.frequency(seen, "after") == 2);
        } finally {
            container.shutdown();
        }
    }

    @Test
    void camelJmsDoesRequestReplyAndTransactedRetries() throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            JmsComponent jms = JmsComponent.jmsComponent(factory);
            jms.getConfiguration().setReceiveTimeout(50);
            jms.getConfiguration().setRequestTimeout(PATIENCE_MILLIS);
            camel.addComponent("jms", jms);
            RouteBuilder.addRoutes(camel, routes -> {
                routes.from("jms:queue:greetings").transform().simple("Hello ${body} from ${header.home.town}");
                routes.from("jms:queue:orders?transacted=true&errorHandlerLoggingLevel=OFF")
                        .errorHandler(routes.noErrorHandler())
                        .to("jms:queue:shipped?transacted=true")
                        .throwException(new IOException("expected by the test"));
            });
            camel.start();
            ProducerTemplate template = camel.createProducerTemplate();

            assertThat(template.requestBodyAndHeader("jms:queue:greetings", "Ann", "home.town", "Oslo"))
                    .isEqualTo("Hello Ann from Oslo");

            template.sendBody("jms:queue:orders", "a");
            assertThat(deadLetter().getIntProperty(DeadLetter.ATTEMPTS)).isEqualTo(MAXIMUM_REDELIVERIES + 1);
            assertThat(drain(session.createQueue("shipped"))).isEmpty();
        }
    }
}
