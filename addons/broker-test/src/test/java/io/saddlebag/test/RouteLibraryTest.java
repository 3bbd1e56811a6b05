package io.saddlebag.test;

import java.time.Duration;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

/** The route library runs on the test's clock. */
class RouteLibraryTest extends BrokerTestSupport {
    @Override
    protected RouteBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("broker:queue:orders")
                        .errorHandler(noErrorHandler())
                        .validate(header("dlqReissues").isNotNull());

                templatedRoute("dead-letter-log").parameter("to", "broker:queue:log");
                templatedRoute("dead-letter-reissue").parameter("period", "1h");
                templatedRoute("queue-watchdog")
                        .parameter("queue", "orders")
                        .parameter("period", "5m")
                        .parameter("to", "broker:queue:alerts");
            }
        };
    }

    @Test
    void aDeadLetterIsReportedRaisedReissuedAndCleared() {
        broker.send("orders", "works the second time round");

        broker.advance(Duration.ofSeconds(6));
        broker.assertQueue("log").hasSize(1).allHaveProperty("deadLetterOrigin", "queue://orders");

        broker.restart();
        broker.advance(Duration.ofHours(2));
        broker.assertDeadLetters("orders").isEmpty();
        broker.assertQueue("alerts")
                .hasBodies("queue://DLQ.orders holds 1 dead letter", "queue://DLQ.orders meets maxDeadLetters again");
    }
}
