package io.saddlebag.internal.camel;

import static io.saddlebag.internal.camel.App.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import io.saddlebag.camel.BrokerComponent;
import io.saddlebag.jms.BrokerConnectionFactory;
import jakarta.jms.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.camel.CamelContext;
import org.apache.camel.component.activemq.ActiveMQComponent;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.support.GenericXmlApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jms.core.JmsTemplate;

/** Applications that were written for camel-activemq, before and after their move. */
class MovedApplicationTest {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void springXmlChangesTwoClassNames(boolean moved) throws Exception {
        String xml = new ClassPathResource("camel-activemq-application.xml", getClass()).getContentAsString(UTF_8);
        if (moved) {
            xml = xml.replace(ActiveMQConnectionFactory.class.getName(), BrokerConnectionFactory.class.getName())
                    .replace(ActiveMQComponent.class.getName(), BrokerComponent.class.getName());
        }
        try (var spring = new GenericXmlApplicationContext(new ByteArrayResource(xml.getBytes(UTF_8)))) {
            JmsTemplate jms = spring.getBean(JmsTemplate.class);
            jms.convertAndSend("orders", "tea");

            Message invoice = jms.receive("invoices");
            assertThat(invoice.getBody(String.class)).isEqualTo("tea");
            assertThat(invoice.getJMSPriority()).isEqualTo(7);
            // ActiveMQ can show a received message until its acknowledgement lands. A second one would stay.
            eventually()
                    .untilAsserted(() -> assertThat(depth(jms, "invoices"))
                            .as("sends of the failed attempt")
                            .isZero());
            assertThat(jms.receiveAndConvert("audit")).isEqualTo("tea");
            assertThat(jms.receiveAndConvert("audit")).isEqualTo("tea");
            assertThat(Broker.find("shop").isPresent()).isEqualTo(moved);
        }
    }

    private static int depth(JmsTemplate jms, String queue) {
        return jms.browse(queue, (session, browser) -> browser.getEnumeration().hasMoreElements() ? 1 : 0);
    }

    @Test
    void javaWiringBefore() throws Exception {
        CamelContext camel = new DefaultCamelContext();
        var broker = new BrokerService();
        broker.setBrokerName("orders");
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.start();
        var factory = new ActiveMQConnectionFactory("vm://orders");
        camel.addComponent("activemq", ActiveMQComponent.activeMQComponent("vm://orders"));
        camel.addComponent("jms", JmsComponent.jmsComponentAutoAcknowledge(factory));
        // camel-activemq's own pool is a further dependency.
        camel.getComponent("activemq", ActiveMQComponent.class).setUsePooledConnection(false);
        try {
            assertBothComponentsShareTheBroker(camel);
        } finally {
            broker.stop();
        }
    }

    @Test
    void javaWiringAfter() throws Exception {
        CamelContext camel = new DefaultCamelContext();
        var builder = Broker.builder();
        builder.name("orders");
        builder.persistent(false);
        builder.configure(settings -> settings.useJmx(false));
        var broker = builder.start();
        var factory = new BrokerConnectionFactory("vm://orders");
        camel.addComponent("activemq", BrokerComponent.activeMQComponent("vm://orders"));
        camel.addComponent("jms", BrokerComponent.jmsComponentAutoAcknowledge(factory));
        try (factory) {
            assertBothComponentsShareTheBroker(camel);
        } finally {
            broker.close();
        }
    }

    private static void assertBothComponentsShareTheBroker(CamelContext camel) throws Exception {
        try (camel) {
            camel.start();
            camel.createProducerTemplate().sendBody("activemq:orders", "tea");
            assertThat(camel.createConsumerTemplate().receiveBody("jms:orders", App.PATIENCE.toMillis()))
                    .isEqualTo("tea");
        }
    }

    @Test
    void theGuideShowsThatJava() throws Exception {
        String source =
                Files.readString(Path.of("src/test/java/io/saddlebag/internal/camel/MovedApplicationTest.java"));
        String guide = Files.readString(Path.of("../docs/guides/moving-from-activemq.md"));
        List<String> lines = Pattern.compile("`([^`\n]+\\);?)` \\|")
                .matcher(guide.substring(guide.indexOf("| Java for"), guide.indexOf("## What happens")))
                .results()
                .map(cell -> cell.group(1))
                .toList();
        assertThat(lines).hasSize(18).allSatisfy(line -> assertThat(source).contains(line));
    }
}
