package io.saddlebag.examples.dsl;

import io.saddlebag.test.BrokerTestSupport;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CoinTossTest extends BrokerTestSupport {
    CoinTossTest() {
        testConfiguration().withUseAdviceWith(true);
    }

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new CoinToss();
    }

    @BeforeEach
    void standInForTheTimer() throws Exception {
        AdviceWith.adviceWith(context, "toss", route -> route.replaceFromWith("direct:toss"));
        context.start();
    }

    @Test
    void eachTossReachesOnlyTheSubscriberForItsSide() {
        for (int toss = 0; toss < 100; toss++) {
            template.sendBody("direct:toss", null);
        }

        int heads = broker.assertQueue("heads")
                .allHaveProperty("side", "heads")
                .messages()
                .size();
        broker.assertQueue("tails").allHaveProperty("side", "tails").hasSize(100 - heads);
    }
}
