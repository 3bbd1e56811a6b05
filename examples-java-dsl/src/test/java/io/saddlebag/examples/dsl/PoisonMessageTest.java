package io.saddlebag.examples.dsl;

import static java.time.Duration.ofSeconds;

import io.saddlebag.admin.DeadLetter;
import io.saddlebag.test.BrokerTestSupport;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PoisonMessageTest extends BrokerTestSupport {
    PoisonMessageTest() {
        testConfiguration().withUseAdviceWith(true);
    }

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new PoisonMessage();
    }

    @BeforeEach
    void standInForTheTimer() throws Exception {
        AdviceWith.adviceWith(context, "start", route -> route.replaceFromWith("direct:start"));
        context.start();
    }

    @Test
    void theBadOrderIsDeadLetteredAndShipsAfterTheFix() {
        template.sendBody("direct:start", null);

        broker.advance(ofSeconds(5));
        broker.assertQueue("shipped").hasBodies("saddle"); // The bridle waits its turn.

        broker.advance(ofSeconds(1));
        broker.assertQueue("shipped").hasBodies("saddle", "bridle");
        broker.assertDeadLetters("orders")
                .hasBodies("stirrup")
                .allDiedOf("No such product: stirrup")
                .allHaveProperty(DeadLetter.ATTEMPTS, 7);

        broker.advance(ofSeconds(9));
        broker.assertQueue("shipped").hasBodies("saddle", "bridle", "stirrup");
        broker.assertDeadLetters("orders").isEmpty();
    }
}
