package io.saddlebag.internal.camel;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.MessageView;
import io.saddlebag.config.Address;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProducerTest extends OnEmbeddedBroker {
    private MessageView only(String queue) {
        assertThat(messages(queue)).hasSize(1);
        return messages(queue).get(0);
    }

    private Duration timeLeft(MessageView message) {
        return Duration.between(
                Instant.ofEpochMilli(clock.now()), message.expiration().orElse(Instant.ofEpochMilli(clock.now())));
    }

    @ParameterizedTest
    @CsvSource({
        "lazyStartProducer=false, true, 4, 0",
        "timeToLive=10000, true, 4, 10",
        "timeToLive=10s&deliveryMode=1&priority=1, false, 1, 10",
        "deliveryPersistent=false&priority=0&timeToLive=0, false, 0, 0",
        "deliveryPersistent=false&deliveryMode=2&timeToLive=-1, true, 4, 0",
        "deliveryMode=NON_PERSISTENT, false, 4, 0",
        "timeToLive=10s&deliveryMode=1&priority=1&explicitQosEnabled=false, true, 4, 0",
        "timeToLive=10s&disableTimeToLive=true, true, 4, 0",
        "timeToLive=10s&priority=7&preserveMessageQos=true, true, 7, 10"
    })
    void optionsSetTheQualityOfService(String options, boolean persistent, int priority, int seconds) {
        template.sendBody("broker:queue:q?" + options, null);
        MessageView message = only("q");
        assertThat(message.persistent()).isEqualTo(persistent);
        assertThat(message.priority()).isEqualTo(priority);
        assertThat(timeLeft(message)).hasSeconds(seconds);
        assertThat(message.bodyKind()).isEqualTo(MessageView.BodyKind.NONE);
    }

    @Test
    void preserveMessageQosKeepsTheTimeLeftOnTheBrokersClock() throws Exception {
        template.sendBody("broker:a?timeToLive=60s&priority=8&deliveryMode=1&replyTo=answers", "body");
        clock.advance(Duration.ofSeconds(45));
        app.routes(r -> r.from("broker:a?disableReplyTo=true")
                .to("broker:kept?preserveMessageQos=true&priority=2")
                .to("broker:plain"));
        awaitEmpty("a");
        MessageView kept = only("kept");
        assertThat(timeLeft(kept)).hasSeconds(15);
        assertThat(kept.priority()).isEqualTo(8);
        assertThat(kept.persistent()).isFalse();
        assertThat(kept.replyTo()).hasValue(Address.queue("answers"));
        assertThat(only("plain"))
                .matches(plain -> plain.persistent()
                        && plain.priority() == 4
                        && plain.expiration().isEmpty()
                        && plain.replyTo().isEmpty());
    }

    @Test
    void scheduleOptionsDeliverLaterAndAHeaderBeatsThem() {
        String uri = "broker:q?scheduledDelay=30s&scheduledPeriod=10000&scheduledRepeat=2";
        template.sendBody(uri, "option");
        template.sendBodyAndHeaders(uri, "header", Map.of("AMQ_SCHEDULED_DELAY", 5_000L, "AMQ_SCHEDULED_REPEAT", 0));
        clock.advance(Duration.ofSeconds(29));
        assertThat(bodies("q")).containsExactly("header");
        clock.advance(Duration.ofMinutes(5));
        assertThat(bodies("q")).containsExactly("header", "option", "option", "option");
    }

    @Test
    void aNamedCronScheduleIsReplacedBySendingItAgain() {
        String uri = "broker:q?scheduledCron=*/5+*+*+*+*&scheduleName=report";
        template.sendBody(uri, "old");
        template.sendBody(uri, "new");
        clock.advance(Duration.ofMinutes(11));
        assertThat(bodies("q")).containsExactly("new", "new");
    }

    @Test
    void aForwardedFiringGetsOnlyTheScheduleThatTheRouteAsksFor() throws Exception {
        app.routes(r -> r.from("broker:a").to("broker:now").to("broker:later?scheduledDelay=5s"));
        template.sendBody("broker:a?scheduledDelay=1s", "body");
        clock.advance(Duration.ofSeconds(1));
        awaitEmpty("a");
        assertThat(List.of(size("now"), size("later"))).containsExactly(1L, 0L);
        clock.advance(Duration.ofSeconds(5));
        assertThat(List.of(size("now"), size("later"))).containsExactly(1L, 1L);
    }

    @Test
    void deliveryDelayAppliesToItsEndpointAlone() {
        template.sendBody("broker:q?deliveryDelay=1m", "late");
        template.sendBody("broker:q", "prompt");
        assertThat(app.drain("broker:q")).containsExactly("prompt");
        clock.advance(Duration.ofMinutes(1));
        assertThat(app.drain("broker:q")).containsExactly("late");
    }

    @Test
    void toDSharesOneEndpointAmongItsDestinations() throws Exception {
        app.routes(r -> r.from("direct:start")
                .toD("broker:queue:shop.${body}?priority=6")
                .to("broker:after"));
        template.sendBody("direct:start", "0");
        int endpoints = app.context.getEndpoints().size();
        IntStream.range(1, 30).forEach(i -> template.sendBody("direct:start", "" + i));
        assertThat(app.context.getEndpoints()).hasSize(endpoints);
        assertThat(bodies("shop.17")).containsExactly("17");
        assertThat(only("shop.29").priority()).isEqualTo(6);
        assertThat(size("after")).isEqualTo(30);
    }

    @Test
    void aDestinationHeaderDivertsOneSend() throws Exception {
        app.routes(r -> r.from("direct:start").to("broker:first").to("broker:second"));
        template.sendBodyAndHeader("direct:start", "by name", "CamelJmsDestinationName", "other");
        Object destination = app.receive("broker:other").getHeader("JMSDestination");
        template.sendBodyAndHeader("direct:start", "by object", "CamelJmsDestination", destination);
        assertThat(bodies("other")).containsExactly("by object");
        assertThat(bodies("second")).containsExactly("by name", "by object");
        assertThat(size("first")).isZero();
    }

    @Test
    void theSentMessagesIdComesBackIfAskedFor() {
        Exchange exchange = template.send(
                "broker:q?includeSentJMSMessageID=true",
                sent -> sent.getMessage().setBody("body"));
        assertThat(exchange.getMessage().getHeader("JMSMessageID"))
                .isEqualTo(only("q").id());
    }

    @Test
    void operationsCountBrowseReissueAndPurge() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        app.routes(r -> r.from("broker:work")
                .errorHandler(r.noErrorHandler())
                .validate(exchange -> !broken.get())
                .to("broker:done"));
        IntStream.range(0, 3).forEach(i -> template.sendBodyAndHeader("broker:work", "m" + i, "n", i));
        awaitEmpty("work");
        broken.set(false);

        Map<?, ?> figures = template.requestBody("broker:DLQ.work?operation=statistics", "", Map.class);
        assertThat(figures.get("size")).isEqualTo(3L);
        List<?> browsed = template.requestBody("broker:DLQ.work?operation=browse&browseLimit=2", "", List.class);
        assertThat(browsed).hasSize(2).hasOnlyElementsOfType(MessageView.class);
        assertThat(template.requestBody("broker:DLQ.work?operation=reissue&selector=n=1", ""))
                .isEqualTo(1L);
        assertThat(app.receive("broker:done").getBody()).isEqualTo("m1");
        assertThat(template.requestBodyAndHeader("broker:DLQ.work?operation=purge", "", "CamelBrokerSelector", "n = 0"))
                .isEqualTo(1L);
        assertThat(bodies("DLQ.work")).containsExactly("m2");
    }

    @Test
    void anOperationTakesAMissingQueueAsEmpty() {
        assertThat(template.requestBody("broker:none?operation=reissue", "")).isEqualTo(0L);
        assertThat(template.requestBody("broker:none?operation=statistics", "", Map.class)
                        .get("exists"))
                .isEqualTo(false);
    }
}
