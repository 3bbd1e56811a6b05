package io.saddlebag.internal.camel.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.MessageView;
import io.saddlebag.admin.NewMessage;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class DeadLetterLogTest extends Bench {
    @Test
    void reportsOriginReasonAndTraceIdAndLeavesTheMessage() throws Exception {
        start();
        use("dead-letter-log", "to", REPORTS);
        failOn("orders");

        send("orders", NewMessage.text("tea").property("traceparent", "4bf9"));
        awaitIdle();

        String id = messages("DLQ.orders").get(0).id();
        assertThat(reports).hasSize(1);
        assertThat(reports.get(0).getBody())
                .isEqualTo("Dead letter " + id + " from queue://orders is on DLQ.orders: failed, deliveries 1,"
                        + " route on-orders, trace id 4bf9, java.io.IOException: no such account");
        assertThat(reports.get(0).getHeaders())
                .containsEntry("deadLetterId", id)
                .containsEntry("deadLetterOrigin", "queue://orders")
                .containsEntry("deadLetterReason", "failed")
                .containsEntry("deadLetterTraceId", "4bf9");
    }

    @Test
    void reportsOnlyTheChosenQueuesAndGoesOnAfterARestart() throws Exception {
        start();
        use("dead-letter-log", "to", REPORTS, "queue", "DLQ.orders.*");
        host.stop();
        host.start();

        for (String queue : List.of("orders.eu", "other")) {
            send(queue, NewMessage.text("late").timeToLive(Duration.ofSeconds(1)));
        }
        advance(Duration.ofSeconds(3));

        assertThat(headers("deadLetterQueue")).containsExactly("DLQ.orders.eu");
        assertThat(headers("deadLetterReason")).containsExactly("expired");
    }

    @Test
    void catchesUpOnceWithThisRunOfTheBroker() throws Exception {
        start(persistentSettings());
        failOn("orders");
        send("orders", NewMessage.text("a").property("traceparent", "an earlier run"));
        awaitIdle();
        host.stop();
        clock.advance(Duration.ofSeconds(1));
        host.start();
        send("orders", NewMessage.text("b").property("traceparent", "before the route"));
        awaitIdle();

        use("dead-letter-log", "to", REPORTS);
        awaitIdle();
        context.getRouteController().stopRoute("dead-letter-log");
        context.getRouteController().startRoute("dead-letter-log");
        send("orders", NewMessage.text("c").property("traceparent", "after"));
        awaitIdle();

        assertThat(headers("deadLetterTraceId")).containsExactly("before the route", "after");
    }

    @Test
    void whatACrashLeftUnreportedIsReportedAtTheNextStartAndNothingElse() throws Exception {
        start(persistentSettings());
        CountDownLatch slow = new CountDownLatch(1);
        routes(r -> r.from("direct:slow").process(exchange -> slow.await()));
        failOn("orders");
        use("dead-letter-log", "to", REPORTS);
        for (int i = 0; i < 300; i++) {
            send("many", NewMessage.text("late").timeToLive(Duration.ofSeconds(1 + i / 100 * 3)));
        }
        advance(Duration.ofSeconds(10));
        send("orders", NewMessage.text("a").property("traceparent", "reported"));
        awaitIdle();
        assertThat(reports).hasSize(301);
        reports.clear();
        removeRoute();
        use("dead-letter-log", "to", "direct:slow");
        send("orders", NewMessage.text("b").property("traceparent", "under way"));
        send("orders", NewMessage.text("c").property("traceparent", "waiting"));
        eventually(() -> messages("DLQ.orders").size() == 3);

        host.crash();
        slow.countDown();
        removeRoute();
        clock.advance(Duration.ofSeconds(1));
        host.start();
        use("dead-letter-log", "to", REPORTS);
        awaitIdle();

        assertThat(headers("deadLetterTraceId")).containsExactly("under way", "waiting");
    }

    @Test
    void whatDiesWhileTheRouteIsStoppedIsReportedWhenItStarts() throws Exception {
        start();
        failOn("orders");
        use("dead-letter-log", "to", REPORTS);
        send("orders", NewMessage.text("a").property("traceparent", "before"));
        awaitIdle();

        context.getRouteController().stopRoute("dead-letter-log");
        send("orders", NewMessage.text("b").property("traceparent", "meanwhile"));
        awaitIdle();
        context.getRouteController().startRoute("dead-letter-log");
        awaitIdle();

        assertThat(headers("deadLetterTraceId")).containsExactly("before", "meanwhile");
    }

    private void removeRoute() throws Exception {
        context.getRouteController().stopRoute("dead-letter-log");
        context.removeRoute("dead-letter-log");
    }

    @Test
    void aReportThatDiesIsNotReportedToTheSameQueue() throws Exception {
        start();
        use("dead-letter-log", "to", "broker:reports");
        failOn("orders");
        failOn("reports");

        send("orders", "tea");
        awaitIdle();

        assertThat(messages("DLQ.reports")).hasSize(1);
    }

    @Test
    void theLogGetsWhatNoEndpointDoes() throws Exception {
        start();
        use("dead-letter-log", "queue", "DLQ.plain");
        context.addRouteFromTemplate("failing", "dead-letter-log", Map.of("queue", "DLQ.paged", "to", REPORTS));
        reportsFail = true;
        failOn("plain");
        failOn("paged");

        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            send("plain,paged", "tea");
            awaitIdle();
        } finally {
            System.setErr(stderr);
        }

        assertThat(log.toString(StandardCharsets.UTF_8))
                .containsPattern("WARN io.saddlebag.dead-letter-log - Dead letter .* is on DLQ.plain: failed")
                .containsPattern("Dead letter .* is on DLQ.paged: .*could not be sent: .*the pager is off");
    }

    @Test
    void aSlowEndpointHoldsUpNeitherTheTimerNorTheDeadLetters() throws Exception {
        start();
        CountDownLatch slow = new CountDownLatch(1);
        routes(r -> r.from("direct:slow").process(exchange -> slow.await()).to(REPORTS));
        use("dead-letter-log", "to", "direct:slow");

        for (int i = 0; i < 3; i++) {
            send("orders", NewMessage.text("late").timeToLive(Duration.ofSeconds(1)));
            clock.advance(Duration.ofSeconds(3));
        }
        assertThat(messages("DLQ.orders")).hasSize(3);

        slow.countDown();
        awaitIdle();
        assertThat(headers("deadLetterId"))
                .isEqualTo(messages("DLQ.orders").stream().map(MessageView::id).toList());
    }
}
