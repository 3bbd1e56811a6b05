package io.saddlebag.test;

import static io.saddlebag.config.Address.queue;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.Broker;
import io.saddlebag.admin.DeadLetter;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.camel.BrokerComponent;
import io.saddlebag.jms.BrokerConnectionFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TestBrokerTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    @RegisterExtension
    final TestBroker broker =
            new TestBroker().startingAt(START).configure(settings -> settings.schedulerTimeZone(ZoneId.of("UTC")));

    private final CamelContext camel = new DefaultCamelContext();

    private void start(LambdaRouteBuilder routes) throws Exception {
        broker.attach(camel);
        RouteBuilder.addRoutes(camel, routes);
        camel.start();
    }

    @AfterEach
    void stopCamel() {
        camel.stop();
    }

    @Test
    void aMonthOfCronRunsInOrderThroughARoute() throws Exception {
        List<Instant> times = new CopyOnWriteArrayList<>();
        start(routes -> routes.from("broker:queue:ticks").process(exchange -> times.add(broker.now())));
        camel.createProducerTemplate().sendBody("broker:queue:ticks?scheduledCron=0+*+*+*+*", "tick");

        broker.advance(ofDays(31));

        assertThat(times)
                .isEqualTo(LongStream.rangeClosed(1, 31 * 24)
                        .mapToObj(hour -> START.plus(ofHours(hour)))
                        .toList());
    }

    @Test
    void eachRetryHappensAtItsOwnTime() throws Exception {
        List<Long> seconds = new CopyOnWriteArrayList<>();
        start(routes -> routes.from("broker:queue:in")
                .errorHandler(routes.noErrorHandler())
                .process(exchange ->
                        seconds.add(Duration.between(START, broker.now()).toSeconds()))
                .throwException(new IllegalStateException("no stock")));
        broker.send("in", "order");

        broker.advance(ofMillis(5999));
        broker.assertDeadLetters("in").isEmpty();
        broker.advance(ofMinutes(1));

        assertThat(seconds).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L);
        broker.assertDeadLetters("in").hasSize(1).allDiedOf("no stock").allHaveProperty(DeadLetter.ATTEMPTS, 7);
    }

    @Test
    void idleMeansThatAChainOfRoutesHasFinishedWhateverNobodySelects() throws Exception {
        start(routes -> {
            routes.from("broker:queue:c").to("broker:queue:out");
            routes.from("broker:queue:b?concurrentConsumers=3&transacted=true").to("broker:queue:c");
            routes.from("broker:queue:a.*?selector=wanted").to("broker:queue:b");
        });
        broker.send("a.1", "ignored");

        for (int round = 1; round <= 200; round++) {
            broker.admin().send(queue("a.1"), NewMessage.text("m").property("wanted", true));
            broker.assertQueue("out").hasSize(round);
        }
        broker.assertQueue("a.1").hasBodies("ignored");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestartOrACrashKeepsWhatARealOneWouldAndTheRoutesCarryOn(boolean crash) throws Exception {
        start(routes -> routes.from("broker:queue:in").to("broker:queue:out"));
        broker.send("kept", "persistent");
        broker.admin().send(queue("kept"), NewMessage.text("fleeting").persistent(false));
        broker.admin().send(queue("in"), NewMessage.text("overdue").property("AMQ_SCHEDULED_DELAY", 1000));

        if (crash) {
            broker.crash(ofHours(1));
        } else {
            broker.restart(ofHours(1));
        }

        broker.assertQueue("kept").hasBodies("persistent");
        broker.assertQueue("out").hasBodies("overdue");
        assertThat(broker.now()).isEqualTo(START.plus(ofHours(1)));
    }

    @Test
    void aComponentsUrlGivesItsSettingsButNotItsDirectory(@TempDir Path unused) throws Exception {
        BrokerComponent component = new BrokerComponent();
        component.setBrokerURL("vm://live?broker.dataDirectory=" + unused
                + "&broker.expireMessagesPeriod=0&jms.redeliveryPolicy.maximumRedeliveries=0");
        camel.addComponent("activemq", component);
        start(routes -> routes.from("activemq:queue:in")
                .errorHandler(routes.noErrorHandler())
                .throwException(new IllegalStateException()));

        broker.send("in", "order");

        broker.assertDeadLetters("in").hasBodies("order");
        assertThat(broker.broker().settings().expireMessagesPeriod()).isZero();
        assertThat(unused).isEmptyDirectory();
        assertThat(Broker.find("live")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"broker", "connectionFactory", "registry"})
    void aBrokerMadeInJavaGivesItsSettingsAndIsLeftAlone(String way) throws Exception {
        try (Broker live = Broker.builder()
                .name("made-in-java")
                .persistent(false)
                .configure(settings -> settings.expireMessagesPeriod(ofHours(1)))
                .start()) {
            BrokerComponent component = new BrokerComponent();
            switch (way) {
                case "broker" -> component.setBroker(live);
                case "connectionFactory" -> component.setConnectionFactory(live.connectionFactory());
                default -> camel.getRegistry().bind("live", live);
            }
            camel.addComponent("broker", component);
            start(routes -> routes.from("broker:queue:in").to("broker:queue:out"));

            broker.send("in", "order");

            broker.assertQueue("out").hasBodies("order");
            assertThat(broker.broker().settings().expireMessagesPeriod()).isEqualTo(ofHours(1));
            assertThat(live.admin().destinations()).isEmpty();
        }
    }

    @Test
    void anEndpointsOwnFactoryIsRedirectedToo() throws Exception {
        try (BrokerConnectionFactory factory = new BrokerConnectionFactory("vm://live?broker.persistent=false")) {
            camel.getRegistry().bind("factory", factory);
            start(routes ->
                    routes.from("broker:queue:in?connectionFactory=#factory").to("broker:queue:out"));

            broker.send("in", "order");

            broker.assertQueue("out").hasBodies("order");
        }
    }

    @Test
    void aRouteThatNeverEndsFailsTheTestAndIsNamed() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        start(routes -> routes.from("broker:queue:stuck").process(exchange -> release.await()));
        broker.patience(ofMillis(50)).send("stuck", "x");

        assertThatThrownBy(broker::awaitIdle)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("queue://stuck has 1");
        release.countDown();
    }

    @Test
    void aFailedAssertionPrintsTheQueue() {
        broker.admin().send(queue("q"), NewMessage.text("hello").priority(7).property("n", 1));

        assertThatThrownBy(() -> broker.assertQueue("q").hasBodies("goodbye")).hasMessage("""
                Expected queue://q to have the bodies ["goodbye"], but found 1 message
                  "hello" persistent, priority 7, {n=1}""");
        assertThatThrownBy(() -> broker.assertQueue("q").isEmpty()).hasMessageContaining("\"hello\"");
        assertThatThrownBy(() -> broker.assertQueue("q").hasSizeBetween(2, 3))
                .hasMessageContaining("from 2 to 3 messages");
        assertThatThrownBy(() -> broker.assertDeadLetters("q").allDiedOf("expired"))
                .hasMessageContaining("found 0 messages");
    }

    @Test
    void closingLeavesNoFilesAndSettingsComeTooLateAfterTheStart() {
        Path directory = broker.broker().settings().dataDirectory();
        assertThatThrownBy(() -> broker.startingAt(START)).hasMessageContaining("started already");

        broker.close();

        assertThat(directory).doesNotExist();
    }
}
