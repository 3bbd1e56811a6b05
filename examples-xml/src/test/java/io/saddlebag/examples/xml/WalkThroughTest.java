package io.saddlebag.examples.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.Counters;
import io.saddlebag.admin.DeadLetter;
import io.saddlebag.config.Address;
import io.saddlebag.test.TestBroker;
import io.saddlebag.test.TestBrokerInitializer;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.spring.SpringCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.support.GenericXmlApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;

/** The walk-through on the broker's stepped clock, with the test in place of the timer. */
class WalkThroughTest {
    private static final String PERSISTENT = "EXPIRE.10S.PERSIST";
    private static final String NON_PERSISTENT = "EXPIRE.10S.NONPERSIST";
    private static final String LOW_PRIORITY = "EXPIRE.10S.NONPERSIST.PRI1";
    private static final List<String> QUEUES = List.of(PERSISTENT, NON_PERSISTENT, LOW_PRIORITY);
    private static final List<String> ROUTES = List.of("persistent", "non-persistent", "low-priority");

    @RegisterExtension
    final TestBroker broker = new TestBroker();

    private final GenericXmlApplicationContext spring = new GenericXmlApplicationContext();
    private ProducerTemplate template;

    @AfterEach
    void stop() {
        spring.close();
    }

    @Test
    void messagesHaveThePersistenceAndPriorityOfTheirUri() throws Exception {
        start(read("walk-through.xml"), Map.of());
        run(3);

        assertPersistenceAndPriority();
    }

    @ParameterizedTest
    @ValueSource(strings = {"walk-through.xml", "broker-element.xml"})
    void eachQueueSettlesAtTenOrEleven(String file) throws Exception {
        start(read(file), Map.of());
        run(10);

        for (int second = 0; second < 60; second++) {
            tick();
            assertPending(11);
            broker.advance(ofSeconds(1));
            assertPending(10);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"walk-through.xml", "broker-element.xml"})
    void aThirtySecondTaskClimbsToThirtyAndThenCyclesBetweenTenAndForty(String file) throws Exception {
        start(read(file), Map.of("expireMessagesPeriod", "30000"));

        for (int peak : List.of(30, 40, 40)) {
            run(29);
            tick();
            assertPending(peak);
            broker.advance(ofSeconds(1));
            assertPending(10);
        }
    }

    @Test
    void withNoTaskTheQueuesOnlyGrowYetNoConsumerGetsAnExpiredMessage() throws Exception {
        start(read("walk-through.xml"), Map.of("expireMessagesPeriod", "0"));
        run(100);
        assertPending(100);

        try (JMSContext jms = broker.connectionFactory().createContext()) {
            for (String queue : QUEUES) {
                JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
                for (int alive = 0; alive < 10; alive++) {
                    assertThat(consumer.receiveNoWait().getJMSExpiration())
                            .isGreaterThanOrEqualTo(broker.now().toEpochMilli());
                }
                assertThat(consumer.receiveNoWait()).isNull();
                assertThat(counters(queue).expiredCount()).isEqualTo(90);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyPersistentMessagesSurviveARestart(boolean crash) throws Exception {
        start(read("walk-through.xml"), Map.of());
        run(5);

        if (crash) {
            broker.crash();
        } else {
            broker.restart();
        }

        broker.assertQueue(PERSISTENT).hasSize(5);
        broker.assertQueue(NON_PERSISTENT).isEmpty();
        broker.assertQueue(LOW_PRIORITY).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"walk-through.xml", "broker-element.xml"})
    void expiredPersistentMessagesAreDeadLetteredWithOriginAndReason(String file) throws Exception {
        start(read(file), Map.of());
        run(15);

        broker.assertQueue("DLQ." + PERSISTENT)
                .hasSize(5)
                .allHaveProperty(DeadLetter.ORIGIN, "queue://" + PERSISTENT)
                .allHaveProperty(DeadLetter.REASON, "expired");
        broker.assertDeadLetters(NON_PERSISTENT).isEmpty();
        broker.assertDeadLetters(LOW_PRIORITY).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"walk-through.xml", "broker-element.xml"})
    void theDiscardingPluginDropsAndCountsThem(String file) throws Exception {
        start(read(file), Map.of("dropAll", "true"));
        run(15);

        broker.assertDeadLetters(PERSISTENT).isEmpty();
        assertThat(counters(PERSISTENT).droppedCount()).isEqualTo(5);
    }

    @Test
    void thePluginReportsAtItsInterval() throws Exception {
        start(read("broker-element.xml"), Map.of("dropAll", "true"));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream out = System.out;
        System.setOut(new PrintStream(log, true, UTF_8));
        try {
            run(18); // Each of the three queues drops eight.
        } finally {
            System.setOut(out);
        }

        assertThat(log.toString(UTF_8).lines())
                .containsExactly(
                        "INFO The discarding DLQ plugin has dropped 10 messages",
                        "INFO The discarding DLQ plugin has dropped 20 messages");
    }

    @Test
    void dropOnlyAloneDropsOnlyWhatItNames() throws Exception {
        start(edit(read("walk-through.xml"), "dropAll=${dropAll:false}", "dropOnly=EXPIRE.*"), Map.of());
        template.sendBody("broker:queue:other?timeToLive=10000", "kept");
        run(15);

        broker.assertDeadLetters(PERSISTENT).isEmpty();
        assertThat(counters(PERSISTENT).droppedCount()).isEqualTo(5);
        broker.assertDeadLetters("other").hasBodies("kept");
    }

    @Test
    void theFileWorksAsActiveMqsUsersHaveIt() throws Exception {
        String xml = read("walk-through.xml");
        xml = edit(
                xml,
                "?broker.expireMessagesPeriod=${expireMessagesPeriod:1000}&amp;broker.discardingDLQ.dropAll=${dropAll:false}",
                "");
        xml = edit(xml, "id=\"broker\"", "id=\"activemq\"");
        xml = edit(xml, "uri=\"broker:", "uri=\"activemq:");
        xml = edit(xml, "spring-beans.xsd", "spring-beans-2.0.xsd");
        start(xml, Map.of());
        run(15);

        assertPending(10);
        assertPersistenceAndPriority();
        broker.assertDeadLetters(PERSISTENT).hasSize(5);
    }

    private static String read(String file) throws IOException {
        return new ClassPathResource(file).getContentAsString(UTF_8);
    }

    private static String edit(String xml, String from, String to) {
        assertThat(xml).contains(from);
        return xml.replace(from, to);
    }

    private void start(String xml, Map<String, Object> switches) throws Exception {
        spring.getEnvironment().getPropertySources().addFirst(new MapPropertySource("switches", switches));
        spring.load(new ByteArrayResource(xml.getBytes(UTF_8)));
        new TestBrokerInitializer(broker).initialize(spring);
        SpringCamelContext.setNoStart(true);
        try {
            spring.refresh();
        } finally {
            SpringCamelContext.setNoStart(false);
        }
        CamelContext camel = spring.getBean(CamelContext.class);
        for (String id : ROUTES) {
            AdviceWith.adviceWith(camel, id, route -> route.replaceFromWith("direct:" + id));
        }
        camel.start();
        template = camel.createProducerTemplate();
    }

    private void run(int seconds) {
        for (int second = 0; second < seconds; second++) {
            tick();
            broker.advance(ofSeconds(1));
        }
    }

    private void tick() {
        ROUTES.forEach(id -> template.sendBody("direct:" + id, null));
    }

    private void assertPersistenceAndPriority() {
        broker.assertQueue(PERSISTENT).allMatch("persistent, priority 4", m -> m.persistent() && m.priority() == 4);
        broker.assertQueue(NON_PERSISTENT)
                .allMatch("non-persistent, priority 4", m -> !m.persistent() && m.priority() == 4);
        broker.assertQueue(LOW_PRIORITY)
                .allMatch("non-persistent, priority 1", m -> !m.persistent() && m.priority() == 1);
    }

    private void assertPending(long pending) {
        QUEUES.forEach(
                queue -> assertThat(counters(queue).queueSize()).as(queue).isEqualTo(pending));
    }

    private Counters counters(String queue) {
        return broker.admin().destination(Address.queue(queue)).orElseThrow().counters();
    }
}
