package io.saddlebag.internal.camel;

import static io.saddlebag.internal.camel.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.admin.DeadLetter;
import io.saddlebag.internal.camel.consumer.BrokerConsumer;
import jakarta.jms.MessageFormatException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsumerTest extends OnEmbeddedBroker {
    private final CountDownLatch release = new CountDownLatch(1);

    @ParameterizedTest
    @ValueSource(strings = {"queue", "topic"})
    void quickMessagesPassABlockedOneAndEachIsSeenOnce(String kind) throws Exception {
        String uri = "broker:" + kind + ":work";
        app.routes(r -> r.from(uri + "?concurrentConsumers=4")
                .process(this::blockIfSlow)
                .to("broker:done"));
        template.sendBody(uri, "slow");
        IntStream.range(0, 20).forEach(i -> template.sendBody(uri, "quick"));
        eventually().until(() -> size("done") >= 20);
        assertThat(ComponentProbe.isIdle(app.component)).isFalse();
        release.countDown();
        eventually().until(() -> bodies("done").contains("slow"));
        app.awaitIdle();
        assertThat(size("done")).isEqualTo(21);
    }

    private void blockIfSlow(Exchange exchange) throws InterruptedException {
        if ("slow".equals(exchange.getMessage().getBody())) {
            release.await();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acknowledgementModeName=AUTO_ACKNOWLEDGE",
                "acknowledgementModeName=CLIENT_ACKNOWLEDGE",
                "transacted=true",
                "asyncConsumer=true"
            })
    void aDeadLetterHasTheExceptionItsStackTraceAndTheRoute(String mode) throws Exception {
        app.routes(r -> r.from("broker:work?" + mode)
                .routeId("orders")
                .errorHandler(r.noErrorHandler())
                .filter(r.body().isEqualTo("bad"))
                .process(exchange -> {
                    throw new IOException("no such customer");
                }));
        template.sendBody("broker:work", "bad");
        template.sendBody("broker:work", "good");
        DeadLetter letter = deadLetter("work");
        assertThat(letter.attempts()).isEqualTo(3);
        assertThat(letter.exception()).hasValue("java.io.IOException: no such customer");
        assertThat(letter.stackTrace().orElseThrow()).contains(ConsumerTest.class.getName());
        assertThat(letter.routeId()).hasValue("orders");
    }

    @Test
    void aHandledExceptionIsASuccess() throws Exception {
        app.routes(r -> {
            r.onException(IOException.class)
                    .maximumRedeliveries(1)
                    .redeliveryDelay(0)
                    .handled(true)
                    .to("broker:handled");
            r.from("broker:work").to("broker:tried").throwException(new IOException("expected"));
        });
        template.sendBody("broker:work", "bad");
        awaitEmpty("work");
        assertThat(List.of(size("tried"), size("handled"), size("DLQ.work"))).containsExactly(1L, 1L, 0L);
    }

    @Test
    void aBodyThatCannotBeReadIsDeadLetteredOrGoesToTheErrorHandler() throws Exception {
        app.routes(r -> {
            r.onException(MessageFormatException.class)
                    .handled(true)
                    .setBody(r.exceptionMessage())
                    .to("broker:handled");
            r.from("broker:plain").to("broker:done");
            r.from("broker:bridged?bridgeErrorHandler=true").to("broker:done");
        });
        template.sendBody("broker:plain,bridged?objectMessageEnabled=true", 42);
        assertThat(deadLetter("plain").exception().orElseThrow()).contains("objectMessageEnabled");
        awaitEmpty("bridged");
        assertThat(bodies("handled")).singleElement().asString().contains("objectMessageEnabled");
        assertThat(size("done") + size("DLQ.bridged")).isZero();
    }

    @Test
    void anAsyncConsumerGoesOnButAcknowledgesOnlyCompletedExchanges() throws Exception {
        app.routes(r -> r.from("broker:work?asyncConsumer=true")
                .threads(2)
                .process(this::blockIfSlow)
                .to("broker:done"));
        template.sendBody("broker:work", "slow");
        template.sendBody("broker:work", "quick");
        eventually().until(() -> size("work") == 1);
        assertThat(bodies("done")).containsExactly("quick");
        release.countDown();
        awaitEmpty("work");
        assertThat(bodies("done")).containsExactly("quick", "slow");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void suspendingAndResumingUnderLoadNeitherLosesNorDoublesNorRedelivers(boolean transacted) throws Exception {
        app.routes(r -> r.from("broker:work?concurrentConsumers=3&transacted=" + transacted)
                .routeId("route")
                .setBody(r.simple("${body}, delivery ${header.JMSXDeliveryCount}"))
                .to("broker:done"));
        BrokerConsumer consumer = (BrokerConsumer) app.context.getRoute("route").getConsumer();
        List<String> sent = IntStream.range(0, 500).mapToObj(Integer::toString).toList();
        for (String body : sent) {
            template.sendBody("broker:work", body);
            consumer.suspend();
            consumer.resume();
        }
        awaitEmpty("work");
        assertThat(bodies("done"))
                .containsExactlyInAnyOrderElementsOf(
                        sent.stream().map(body -> body + ", delivery 1").toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void exclusiveRoutesThatAreSuspendedInTurnKeepTheOrder(boolean transacted) throws Exception {
        List<Integer> seen = Collections.synchronizedList(new ArrayList<>());
        for (int route = 0; route < 2; route++) {
            app.routes(r -> r.from("broker:work?destination.consumer.exclusive=true&transacted=" + transacted)
                    .process(exchange -> seen.add(exchange.getMessage().getBody(Integer.class))));
        }
        int count = 3000;
        for (int i = 0; i < count; i++) {
            template.sendBody("broker:work", Integer.toString(i));
            BrokerConsumer consumer =
                    (BrokerConsumer) app.context.getRoutes().get(i % 2).getConsumer();
            consumer.suspend();
            consumer.resume();
        }
        awaitEmpty("work");
        assertThat(seen).hasSize(count).isSorted();
    }

    @Test
    void aMessageThatExpiresWhileItsSubscriberIsSuspendedIsNotDelivered() throws Exception {
        app.routes(r -> r.from("broker:topic:news").routeId("route").to("broker:done"));
        app.context.getRouteController().suspendRoute("route");
        template.sendBody("broker:topic:news?timeToLive=1s", "stale");
        template.sendBody("broker:topic:news", "fresh");
        clock.advance(Duration.ofSeconds(2));
        app.context.getRouteController().resumeRoute("route");
        assertThat(app.receive("broker:done").getBody()).isEqualTo("fresh");
    }

    @Test
    void whatASuspendedSubscriberHeldUntilItsStopReachesAnotherAsNew() throws Exception {
        String uri = "broker:topic:news?subscriptionShared=true&subscriptionName=all";
        app.routes(r -> r.from(uri).routeId("route").to("broker:seen"));
        app.awaitIdle();
        app.context.getRouteController().suspendRoute("route");
        template.sendBody("broker:topic:news", "held");
        eventually().until(() -> host.admin().consumers().stream().anyMatch(it -> it.inFlightCount() == 1));
        app.routes(r -> r.from(uri)
                .setBody(r.simple("delivery ${header.JMSXDeliveryCount}"))
                .to("broker:done"));

        app.context.getRouteController().stopRoute("route");

        assertThat(app.receive("broker:done").getBody()).isEqualTo("delivery 1");
    }

    @Test
    void routesShareASharedDurableSubscription() throws Exception {
        String uri = "broker:topic:news?subscriptionShared=true&subscriptionDurable=true&subscriptionName=all";
        app.routes(r -> {
            r.from(uri).to("broker:done");
            r.from(uri).to("broker:done");
        });
        assertThat(host.admin().subscriptions())
                .singleElement()
                .matches(it -> it.durable() && it.counters().consumerCount() == 2);
        template.sendBody("broker:topic:news", "once");
        eventually().until(() -> size("done") > 0);
        app.awaitIdle();
        assertThat(bodies("done")).containsExactly("once");
    }

    @Test
    void withoutAutoStartupAConsumerWaitsForItsSecondStart() throws Exception {
        app.routes(r -> r.from("broker:work?autoStartup=false").routeId("route").to("broker:done"));
        assertThat(host.admin().consumers()).isEmpty();
        app.context.getRouteController().stopRoute("route");
        app.context.getRouteController().startRoute("route");
        assertThat(host.admin().consumers()).hasSize(1);
    }

    @Test
    void destinationOptionsReachTheBroker() throws Exception {
        app.collect("broker:work?destination.consumer.exclusive=true");
        assertThat(host.admin().consumers()).singleElement().matches(ConsumerFigures::exclusive);
    }

    @Test
    void aPolledMessageSharesTheFateOfTheExchangeThatPolledIt() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        app.routes(r -> r.from("direct:start")
                .errorHandler(r.noErrorHandler())
                .pollEnrich("broker:work", 60_000)
                .process(exchange -> ComponentContract.failFirstTime(attempts)));
        template.sendBody("broker:work", "polled");
        assertThatThrownBy(() -> template.requestBody("direct:start", "")).hasCauseInstanceOf(IOException.class);
        clock.advance(Duration.ZERO);
        assertThat(template.requestBody("direct:start", "")).isEqualTo("polled");
        assertThat(size("work")).isZero();
    }

    @Test
    void aTemplateWaitsForDoneUowOnlyIfAskedTo() {
        template.sendBody("broker:work", "one");
        template.sendBody("broker:work", "two");
        app.receive("broker:work");
        assertThat(size("work")).isEqualTo(1);
        Exchange second = app.poller.receiveNoWait("broker:work?acknowledgementModeName=CLIENT_ACKNOWLEDGE");
        assertThat(size("work")).isEqualTo(1);
        app.poller.doneUoW(second);
        assertThat(size("work")).isZero();
    }
}
