package io.saddlebag.internal.camel;

import static io.saddlebag.internal.camel.App.eventually;
import static io.saddlebag.internal.camel.SlowDatabase.HELD;
import static io.saddlebag.internal.camel.SlowDatabase.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.admin.MessageView;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.camel.BrokerComponent;
import io.saddlebag.config.Address;
import io.saddlebag.config.JdbcSettings;
import io.saddlebag.internal.host.BrokerHost;
import io.saddlebag.jms.BrokerConnectionFactory;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.SuspendableService;
import org.apache.camel.builder.Builder;
import org.apache.camel.builder.DeadLetterChannelBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.builder.TemplatedRouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.EventNotifierSupport;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.SynchronizationAdapter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** A consumer goes on while the store is kept from writing the output of its first message. */
class PendingExchangesTest {
    private static final String DEFAULTS = "";
    private static final String WINDOW = "?transacted=true&maxPendingCommits=100";
    private static final String OUT = "broker:queue:out";

    private final SlowDatabase database = new SlowDatabase();
    private final DataSourceTransactionManager manager = new DataSourceTransactionManager(database.plain);

    /** Each run of the route, as the message's number and its delivery count. */
    private final List<String> runs = new CopyOnWriteArrayList<>();

    private final List<Object> completed = new CopyOnWriteArrayList<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile Thread consumerThread;
    private volatile String firstOutput = HELD;
    private BrokerHost host;
    private BrokerConnectionFactory factory;
    private App app;

    @BeforeEach
    void start(@TempDir Path data) {
        host = new BrokerHost(App.settings()
                .persistent(true)
                .dataDirectory(data)
                .store(JdbcSettings.builder(database.dataSource).build())
                .build());
        host.start();
        factory = host.bind(new BrokerConnectionFactory());
        app = new App(component -> component.setConnectionFactory(factory));
        app.context.getRegistry().bind("manager", manager);
        app.context.getManagementStrategy().addEventNotifier(new EventNotifierSupport() {
            @Override
            public void notify(CamelEvent event) {
                if (event instanceof CamelEvent.ExchangeCompletedEvent done) {
                    threads.add(Thread.currentThread());
                    completed.add(number(done.getExchange()));
                }
            }
        });
        app.context.getCamelContextExtension().setEventNotificationApplicable(true);
    }

    @AfterEach
    void stop() {
        database.letGo();
        app.close();
        host.stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void exchangesThatEndDuringAWriteShareTheNextAndKeepTheirOrder(String options) throws Exception {
        consume(20, options, route -> route.to(OUT));

        awaitStandstillAfter(20);
        assertThat(size("in")).as("unacknowledged").isEqualTo(20);
        assertThat(size("out")).isZero();
        long syncs = host.admin().figures().storeSyncs();

        finish();
        assertThat(numbers("out")).isEqualTo(upTo(20));
        assertThat(runs).hasSize(20);
        assertThat(host.admin().figures().storeSyncs() - syncs).isLessThan(6);
    }

    @Test
    void anExchangeCompletesOnlyOnceItsSendIsStoredAndOnItsConsumersThread() throws Exception {
        consume(5, DEFAULTS, route -> route.to(OUT));

        awaitStandstillAfter(5);
        assertThat(completed).isEmpty();

        finish();
        assertThat(completed).isEqualTo(upTo(5));
        assertThat(threads).containsExactly(consumerThread);
    }

    @Test
    void aSendThatEndsABranchOrHasAComputedAddressIsALastStepToo() throws Exception {
        consume(
                4,
                DEFAULTS,
                route -> route.choice()
                        .when(exchange -> number(exchange) % 2 == 0)
                        .to(OUT)
                        .otherwise()
                        .toD("broker:queue:${header.to}"));

        awaitStandstillAfter(4);
        finish();
        assertThat(numbers("out")).isEqualTo(upTo(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aSlowExchangeHoldsUpNeitherTheSendsNorTheAcknowledgementsBeforeIt(String options) throws Exception {
        CompletableFuture<Void> slow = new CompletableFuture<>();
        consume(
                4,
                options,
                route -> route.process(on(4, exchange -> slow.join())).to(OUT));
        try {
            awaitStandstillAfter(4);
            database.letGo();

            eventually().until(() -> size("in") == 1 && size("out") == 3);
            assertThat(threads).containsExactly(consumerThread);
        } finally {
            slow.complete(null);
        }
    }

    @Test
    void aRouteThatWasBuiltDuringCamelsStartGoesOnToo() throws Exception {
        CamelContext context = new DefaultCamelContext();
        BrokerComponent component = new BrokerComponent();
        component.setConnectionFactory(factory);
        context.addComponent("broker", component);
        RouteBuilder.addRoutes(
                context,
                r -> r.from("broker:queue:in")
                        .routeId("route")
                        .autoStartup(false)
                        .process(this::noteRun)
                        .to(OUT));
        fill(3);
        context.start();
        try {
            context.getRouteController().startRoute("route");
            awaitStandstillAfter(3);
        } finally {
            database.letGo();
            context.stop();
        }
    }

    @Test
    void noLaterStepRunsBeforeASendIsStored() throws Exception {
        List<Integer> later = new CopyOnWriteArrayList<>();
        consume(3, DEFAULTS, route -> route.to(OUT).process(exchange -> later.add(number(exchange))));

        awaitStandstillAfter(1);
        assertThat(later).isEmpty();
    }

    @Test
    void aSendInARouteThatTheLastStepCallsIsNotTheLastStep() throws Exception {
        app.routes(r -> r.from("direct:called").to(OUT).log("sent"));
        consume(3, DEFAULTS, route -> route.to("direct:called"));

        awaitStandstillAfter(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSendByABeanThatIsTheLastStepIsNotTheLastStep(boolean computed) throws Exception {
        app.context.getRegistry().bind("forwarder", (Processor) exchange -> app.template.send(OUT, exchange));
        consume(3, DEFAULTS, computed ? route -> route.toD("bean:forwarder") : route -> route.to("bean:forwarder"));

        awaitStandstillAfter(1);
        finish();
        assertThat(numbers("out")).isEqualTo(upTo(3));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSendByAnEventNotifierIsNotTheLastStep(boolean computed) throws Exception {
        app.context.getManagementStrategy().addEventNotifier(new EventNotifierSupport() {
            @Override
            public void notify(CamelEvent event) {
                if (event instanceof CamelEvent.ExchangeSendingEvent sending
                        && !sending.getEndpoint().getEndpointUri().endsWith("audit")) {
                    app.template.send("broker:queue:audit", sending.getExchange());
                }
            }
        });
        consume(3, DEFAULTS, computed ? route -> route.toD("broker:queue:${header.to}") : route -> route.to(OUT));

        finish();
        assertThat(numbers("audit")).isEqualTo(upTo(3));
        assertThat(numbers("out")).isEqualTo(upTo(3));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void routesFromTemplatesKnowTheirOwnLastStep(boolean calls) throws Exception {
        fill(3);
        app.routes(r -> {
            r.routeTemplate("called").from("direct:called").to(OUT).id("send").log("sent");
            r.routeTemplate("stage")
                    .templateParameter("to")
                    .from("broker:queue:in")
                    .process(this::noteRun)
                    .choice()
                    .when(exchange -> calls)
                    .to("direct:called")
                    .otherwise()
                    .to("{{to}}")
                    .id("send");
        });
        TemplatedRouteBuilder.builder(app.context, "called").prefixId("a").add();
        TemplatedRouteBuilder.builder(app.context, "stage")
                .prefixId("b")
                .parameter("to", OUT)
                .add();

        awaitStandstillAfter(calls ? 1 : 3);
    }

    @Test
    void aCopyThatOutlivesItsExchangeDoesNotOvertakeEarlierExchanges() throws Exception {
        CompletableFuture<Void> late = new CompletableFuture<>();
        CompletableFuture<Thread> tapping = new CompletableFuture<>();
        app.routes(r -> r.from("direct:tap")
                .process(exchange -> {
                    late.join();
                    tapping.complete(Thread.currentThread());
                })
                .to(OUT + "?deliveryPersistent=false"));
        consume(
                2,
                DEFAULTS,
                route -> route.choice()
                        .when(exchange -> number(exchange) == 2)
                        .wireTap("direct:tap")
                        .endChoice()
                        .otherwise()
                        .to(OUT));

        awaitStandstillAfter(2);
        late.complete(null);
        eventually().until(() -> tapping.get().getState() == Thread.State.WAITING || size("out") > 0);
        assertThat(size("out")).isZero();
        finish();
        eventually().until(() -> size("out") == 2);
        assertThat(numbers("out")).isEqualTo(upTo(2));
    }

    /** In each of these the send is the last line, but Camel still has work to do after it. */
    @ParameterizedTest
    @ValueSource(strings = {"doTry", "split", "multicast", "loop", "recipientList", "onCompletion", "policy"})
    void aSendThatOnlyLooksLastIsWaitedFor(String way) throws Exception {
        consume(3, DEFAULTS, route -> {
            switch (way) {
                case "doTry" -> route.doTry().to(OUT).doFinally().log("sent");
                case "split" -> route.split(Builder.body()).to(OUT);
                case "multicast" -> route.multicast().to(OUT);
                case "loop" -> route.loop(2).to(OUT);
                case "recipientList" -> route.recipientList(Builder.constant(OUT));
                case "onCompletion" -> route.onCompletion().log("done").end().to(OUT);
                default -> route.routePolicy(new RoutePolicySupport() {}).to(OUT);
            }
        });

        awaitStandstillAfter(1);
    }

    @Test
    void concurrentConsumersKeepEachGroupInOrder() throws Exception {
        database.letGo();
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            upTo(200)
                    .forEach(number -> jms.createProducer()
                            .setProperty("number", number)
                            .setProperty("JMSXGroupID", "group" + number % 5)
                            .send(jms.createQueue("in"), "input"));
            jms.commit();
        }
        consume(0, "?concurrentConsumers=3", route -> route.to(OUT));

        finish();
        List<Integer> stored = numbers("out").stream().map(Integer.class::cast).toList();
        assertThat(stored).containsExactlyInAnyOrderElementsOf(upTo(200));
        assertThat(stored.stream()
                        .collect(Collectors.groupingBy(number -> number % 5))
                        .values())
                .allSatisfy(group -> assertThat(group).isSorted());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"broker:topic:VirtualTopic.out", "broker:queue:Consumer.a.VirtualTopic.out?scheduledDelay=1"})
    void aSendToATopicOrWithADelayIsStoredBeforeItsInputIsAcknowledged(String to) throws Exception {
        try (JMSContext jms = factory.createContext()) {
            jms.createConsumer(jms.createQueue("Consumer.a.VirtualTopic.out")).close();
        }
        consume(4, DEFAULTS, route -> route.to(to));

        eventually().until(() -> database.isHolding() && consumerThread.getState() == Thread.State.WAITING);
        assertThat(size("in")).isEqualTo(4);
        finish();
        eventually().until(() -> size("Consumer.a.VirtualTopic.out") == 4);
        assertThat(numbers("Consumer.a.VirtualTopic.out")).isEqualTo(upTo(4));
    }

    @Test
    void aDeadLetterChannelThatRetriesGetsOnlyTheRefusedExchange() throws Exception {
        consume(
                5,
                DEFAULTS,
                route -> route.errorHandler(new DeadLetterChannelBuilder("broker:queue:errors")
                                .useOriginalMessage()
                                .maximumRedeliveries(2)
                                .redeliveryDelay(1)
                                .asyncDelayedRedelivery())
                        .messageHistory()
                        .streamCache("true")
                        .process(on(3, exchange -> exchange.getMessage().setBody(REFUSED)))
                        .to(OUT));

        awaitStandstillAfter(5);
        finish();
        assertThat(numbers("errors")).containsExactly(3);
        assertThat(numbers("out")).containsExactly(1, 2, 4, 5);
        assertThat(app.context.getInflightRepository().size()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aStopThatRunsOutOfTimeLosesNothing(String options) throws Exception {
        consume(5, options, route -> route.to(OUT));
        awaitStandstillAfter(5);

        app.context.getRouteController().stopRoute("route", 1, TimeUnit.MILLISECONDS);
        database.letGo();
        consumerThread.join();
        app.context.getRouteController().startRoute("route");

        finish();
        assertThat(numbers("out").stream().distinct()).isEqualTo(upTo(5));
        if (options.equals(WINDOW)) {
            assertThat(size("out")).isEqualTo(5);
        }
    }

    @Test
    void anExchangeWithWorkLeftForItsCompletionWaitsForItsSend() throws Exception {
        Processor addsWork = exchange -> exchange.getUnitOfWork().addSynchronization(new SynchronizationAdapter());
        consume(3, DEFAULTS, route -> route.process(addsWork).to(OUT));

        awaitStandstillAfter(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"?transacted=true", "?acknowledgementModeName=CLIENT_ACKNOWLEDGE", "?synchronous=true"})
    void theseOptionsTakeOneMessageAtATime(String options) throws Exception {
        consume(3, options, route -> route.to(OUT));

        awaitStandstillAfter(1);
    }

    @Test
    void noMoreExchangesAreUncommittedThanTheOptionAllows() throws Exception {
        consume(9, "?transacted=true&maxPendingCommits=4", route -> route.to(OUT));

        awaitStandstillAfter(4);
        finish();
        assertThat(numbers("out")).isEqualTo(upTo(9));
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aConsumerWaitsOnceTheNextWriteHasAMebibyte(String options) throws Exception {
        Processor grows = on(3, exchange -> exchange.getMessage().setBody(new byte[1 << 20]));
        consume(5, options, route -> route.process(grows).to(OUT));

        awaitStandstillAfter(3);
        finish();
        assertThat(numbers("out")).isEqualTo(upTo(5));
    }

    @Test
    void aBranchThatOutlivesItsExchangeSendsOnlyAfterThePendingCommit() throws Exception {
        CompletableFuture<Void> late = new CompletableFuture<>();
        CompletableFuture<Thread> tapping = new CompletableFuture<>();
        app.routes(r -> r.from("direct:tap")
                .process(exchange -> {
                    late.join();
                    tapping.complete(Thread.currentThread());
                })
                .to("broker:queue:tapped?deliveryPersistent=false"));
        consume(
                2,
                WINDOW,
                route -> route.to(OUT).filter(exchange -> number(exchange) == 1).wireTap("direct:tap"));

        awaitStandstillAfter(2);
        late.complete(null);
        eventually().until(() -> tapping.get().getState() == Thread.State.WAITING);
        assertThat(size("tapped")).isZero();
        finish();
        eventually().until(() -> size("tapped") == 1);
    }

    @Test
    void theOptionIsAtLeastOne() {
        assertThatThrownBy(() -> app.context.getEndpoint("broker:queue:in?maxPendingCommits=0"))
                .hasStackTraceContaining("maxPendingCommits is 0; it must be from 1 to 10000");
    }

    @Test
    void aSendFromAnotherThreadDoesNotOvertake() throws Exception {
        consume(
                3,
                DEFAULTS,
                route -> route.filter(exchange -> number(exchange) == 2)
                        .delay(1)
                        .asyncDelayed()
                        .end()
                        .to(OUT + "?deliveryPersistent=false")
                        .end()
                        .to(OUT));

        awaitStandstillAfter(2);
        assertThat(size("out")).isZero();
        finish();
        assertThat(numbers("out")).containsExactly(1, 2, 2, 3);
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void aJmsTemplateOutsideTheRoutesTransactionDoesNotOvertake(boolean window, boolean transacted) throws Exception {
        JmsTemplate jms = template(transacted);
        consume(
                3,
                window ? WINDOW : DEFAULTS,
                route -> route.process(on(3, exchange -> sendNumber(jms, 0))).to(OUT));

        awaitStandstillAfter(3);
        assertThat(size("out")).isZero();
        finish();
        assertThat(numbers("out")).containsExactly(1, 2, 0, 3);
    }

    @Test
    void aJmsTemplateInAParallelBranchDoesNotOvertake() throws Exception {
        JmsTemplate jms = template(false);
        CompletableFuture<Thread> branch = new CompletableFuture<>();
        Processor sends = exchange -> {
            branch.complete(Thread.currentThread());
            sendNumber(jms, 0);
        };
        consume(
                3,
                DEFAULTS,
                route -> route.filter(exchange -> number(exchange) == 3)
                        .multicast()
                        .parallelProcessing()
                        .process(sends)
                        .end()
                        .end()
                        .to(OUT));

        awaitStandstillAfter(3);
        eventually().until(() -> branch.get().getState() == Thread.State.WAITING || size("out") > 0);
        finish();
        assertThat(numbers("out")).containsExactly(1, 2, 0, 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJmsTemplateFindsWhatEarlierExchangesSent(boolean browses) throws Exception {
        JmsTemplate jms = template(false);
        jms.setReceiveTimeout(JmsTemplate.RECEIVE_TIMEOUT_NO_WAIT);
        List<Boolean> found = new CopyOnWriteArrayList<>();
        Processor looks = exchange -> found.add(
                browses
                        ? jms.browse(
                                "out",
                                (session, queue) -> queue.getEnumeration().hasMoreElements())
                        : jms.receive("out") != null);
        consume(2, DEFAULTS, route -> route.process(on(2, looks)).to(OUT));

        awaitStandstillAfter(2);
        finish();
        assertThat(found).containsExactly(true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJmsTemplateSendsNothingBehindAFailedWrite(boolean transacted) throws Exception {
        firstOutput = HELD + REFUSED;
        JmsTemplate jms = template(transacted);
        consume(
                2,
                DEFAULTS,
                route -> route.process(on(2, exchange -> sendNumber(jms, 0))).to(OUT));

        awaitStandstillAfter(2);
        finish();
        assertThat(runs).containsExactly("1:1", "2:1", "1:2", "2:2");
        assertThat(numbers("out")).containsExactly(1, 0, 2);
    }

    @Test
    void aFailedCommitCountsAgainstItsFirstMessageAndTheRestComeBackRedeliveredInOrder() throws Exception {
        // The first write succeeds. The second has the other four, and fails for the last but one.
        AtomicBoolean once = new AtomicBoolean(true);
        Processor spoils = on(4, exchange -> exchange.getMessage().setBody(once.getAndSet(false) ? REFUSED : "fine"));
        consume(5, WINDOW, route -> route.process(spoils).to(OUT));

        awaitStandstillAfter(5);
        finish();
        assertThat(runs).containsExactly("1:1", "2:1", "3:1", "4:1", "5:1", "2:2", "3:2", "4:2", "5:2");
        assertThat(numbers("out")).isEqualTo(upTo(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aMessageThatOnlyWaitedBehindAFailedWriteIsNotCountedAsDelivered(String options) throws Exception {
        firstOutput = HELD + REFUSED;
        fill(2);
        try (JMSContext jms = factory.createContext(JMSContext.CLIENT_ACKNOWLEDGE)) {
            // Once redelivered, it waits in the consumer's hand for the writes before it.
            assertThat(jms.createConsumer(jms.createQueue("in"), "number = 2").receiveNoWait())
                    .isNotNull();
        }
        app.routes(
                r -> r.from("broker:queue:in" + options).process(this::noteRun).to(OUT));

        awaitStandstillAfter(1);
        finish();
        assertThat(runs).containsExactly("1:1", "1:2", "2:2");
        assertThat(numbers("out")).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void nothingIsWrittenBehindAFailedWriteNotEvenTheExchangeUnderWay(String options) throws Exception {
        firstOutput = HELD + REFUSED;
        CompletableFuture<Void> slow = new CompletableFuture<>();
        consume(
                3,
                options,
                route -> route.process(on(3, exchange -> slow.join())).to(OUT));

        awaitStandstillAfter(3);
        database.letGo();
        slow.complete(null);
        finish();
        assertThat(runs).containsExactly("1:1", "2:1", "3:1", "1:2", "2:2", "3:2");
        assertThat(numbers("out")).isEqualTo(upTo(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void anExchangeThatRunsAgainForAnothersFailureSpendsNoRetry(String options) throws Exception {
        firstOutput = HELD + REFUSED;
        Processor failsLater = exchange -> {
            boolean again = exchange.getMessage().getHeader("JMSRedelivered", Boolean.class);
            if (number(exchange) == 2 && again) {
                throw new IllegalStateException("spoilt");
            }
        };
        consume(2, options, route -> route.process(failsLater).to(OUT));
        awaitStandstillAfter(2);

        finish();

        // The policy allows three attempts.
        assertThat(runs).containsExactly("1:1", "2:1", "1:2", "2:2", "2:3", "2:4");
    }

    @Test
    void aSendThroughTheAdminApiDoesNotOvertake() throws Exception {
        NewMessage note = NewMessage.text("note").property("number", 0);
        Processor sends = exchange -> host.admin().send(Address.queue("out"), note);
        consume(3, DEFAULTS, route -> route.process(on(3, sends)).to(OUT));
        awaitStandstillAfter(3);

        finish();

        assertThat(numbers("out")).containsExactly(1, 2, 0, 3);
    }

    @Test
    void onlyTheExchangeWhoseSendIsRefusedGoesToTheErrorHandler() throws Exception {
        consume(5, DEFAULTS, route -> {
            route.onException(Exception.class)
                    .handled(true)
                    .setBody(Builder.constant("failed"))
                    .to("broker:queue:errors");
            route.process(on(3, exchange -> exchange.getMessage().setBody(REFUSED)))
                    .to(OUT);
        });

        awaitStandstillAfter(5);
        finish();
        assertThat(numbers("errors")).containsExactly(3);
        assertThat(numbers("out")).containsExactly(1, 2, 4, 5);
        assertThat(completed).isEqualTo(upTo(5));
        assertThat(threads).containsExactly(consumerThread);
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aRollbackWaitsForWhatIsPendingAndUndoesOnlyItsOwnExchange(String options) throws Exception {
        Processor failsOnce = on(3, exchange -> {
            if (!runs.contains("3:2")) {
                throw new IllegalStateException("once");
            }
        });
        consume(4, options, route -> route.process(failsOnce).to(OUT));

        awaitStandstillAfter(3);
        finish();
        assertThat(runs).containsExactly("1:1", "2:1", "3:1", "3:2", "4:1");
        assertThat(numbers("out")).isEqualTo(upTo(4));
    }

    @Test
    void aRequestIsOutsideTheTransactionAndWaitsForWhatIsPending() throws Exception {
        List<Long> storedBefore = new CopyOnWriteArrayList<>();
        app.routes(r -> r.from("broker:queue:service").process(exchange -> storedBefore.add(size("out"))));
        Processor asks =
                on(3, exchange -> app.template.requestBody("broker:queue:service?deliveryPersistent=false", ""));
        consume(3, WINDOW, route -> route.process(asks).to(OUT));

        awaitStandstillAfter(3);
        assertThat(size("service")).isZero();
        finish();
        assertThat(storedBefore).containsExactly(2L);
    }

    @Test
    void aSendToAnotherBrokerWaitsForWhatIsPending() throws Exception {
        BrokerHost other = new BrokerHost(App.settings().build());
        other.start();
        app.context.getRegistry().bind("other", other.bind(new BrokerConnectionFactory()));
        try {
            consume(3, WINDOW, route -> route.to(OUT).to("broker:queue:copy?connectionFactory=#other"));

            awaitStandstillAfter(2);
            assertThat(other.admin().queue("copy").browse(null, null, 10).items())
                    .hasSize(1);
            finish();
        } finally {
            other.stop();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aDatabaseTransactionOverlapsNeitherEarlierNorLaterExchanges(String options) throws Exception {
        List<Long> stored = new CopyOnWriteArrayList<>();
        Processor works = on(
                2,
                exchange -> new TransactionTemplate(manager).executeWithoutResult(status -> stored.add(size("out"))));
        consume(
                3,
                options,
                route -> route.process(works)
                        .process(on(3, exchange -> stored.add(size("out"))))
                        .to(OUT));

        awaitStandstillAfter(2);
        assertThat(stored).isEmpty();
        finish();
        assertThat(stored).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aStopWaitsForWhatIsPending(String options) throws Exception {
        consume(3, options, route -> route.to(OUT));
        awaitStandstillAfter(3);

        Thread stopper = new Thread(app.context.getRoute("route").getConsumer()::stop);
        stopper.start();
        eventually().until(() -> stopper.getState() == Thread.State.TIMED_WAITING);
        database.letGo();
        stopper.join();

        assertThat(size("in")).isZero();
        assertThat(numbers("out")).isEqualTo(upTo(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {DEFAULTS, WINDOW})
    void aSuspendedConsumerFinishesWhatIsPendingAndTakesNoMore(String options) throws Exception {
        Processor suspends = on(
                2,
                exchange -> ((SuspendableService) app.context.getRoute("route").getConsumer()).suspend());
        consume(4, options, route -> route.process(suspends).to(OUT));

        awaitStandstillAfter(2);
        assertThat(ComponentProbe.isIdle(app.component)).isFalse();
        database.letGo();
        app.awaitIdle();
        assertThat(numbers("out")).isEqualTo(upTo(2));
        assertThat(numbers("in")).containsExactly(3, 4);
    }

    /** Fills the queue with numbered messages, and then starts a route on it. */
    private void consume(int count, String options, Consumer<RouteDefinition> steps) throws Exception {
        fill(count);
        app.routes(r -> steps.accept(
                r.from("broker:queue:in" + options).routeId("route").process(this::noteRun)));
    }

    private void fill(int count) {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            for (int number : upTo(count)) {
                jms.createProducer()
                        .setProperty("number", number)
                        .setProperty("to", "out")
                        .send(jms.createQueue("in"), "input");
            }
            jms.commit();
        }
    }

    /** It has a factory of its own, so it joins no route's transaction, and its sends need no disk. */
    private JmsTemplate template(boolean transacted) {
        JmsTemplate jms = new JmsTemplate(host.bind(new BrokerConnectionFactory()));
        jms.setSessionTransacted(transacted);
        jms.setExplicitQosEnabled(true);
        jms.setDeliveryPersistent(false);
        return jms;
    }

    private static void sendNumber(JmsTemplate jms, int number) {
        jms.convertAndSend("out", "output", message -> {
            message.setIntProperty("number", number);
            return message;
        });
    }

    private void noteRun(Exchange exchange) {
        consumerThread = Thread.currentThread();
        threads.add(consumerThread);
        exchange.getMessage().setBody(runs.isEmpty() ? firstOutput : "output");
        runs.add(number(exchange) + ":" + exchange.getMessage().getHeader("JMSXDeliveryCount"));
    }

    /** A consumer that could go on would be running, or in a timed wait for the next message. */
    private void awaitStandstillAfter(int exchanges) {
        eventually()
                .until(() -> runs.size() >= exchanges
                        && database.isHolding()
                        && consumerThread.getState() == Thread.State.WAITING);
        assertThat(runs).hasSize(exchanges);
    }

    private void finish() {
        database.letGo();
        eventually().until(() -> size("in") == 0);
        app.awaitIdle();
    }

    private static Processor on(int number, Processor action) {
        return exchange -> {
            if (number(exchange) == number) {
                action.process(exchange);
            }
        };
    }

    private static int number(Exchange exchange) {
        return exchange.getMessage().getHeader("number", 0, Integer.class);
    }

    private static List<Integer> upTo(int count) {
        return IntStream.rangeClosed(1, count).boxed().toList();
    }

    private long size(String queue) {
        return host.admin()
                .destination(Address.queue(queue))
                .map(figures -> figures.counters().queueSize())
                .orElse(0L);
    }

    private List<Object> numbers(String queue) {
        return host.admin().queue(queue).browse(null, null, 1000).items().stream()
                .map(MessageView::properties)
                .map(properties -> properties.get("number"))
                .toList();
    }
}
