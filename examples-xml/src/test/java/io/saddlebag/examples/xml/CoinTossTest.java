package io.saddlebag.examples.xml;

import io.saddlebag.test.BrokerSpringTestSupport;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CoinTossTest extends BrokerSpringTestSupport {
    CoinTossTest() {
        super("coin-toss.xml");
        testConfiguration().withUseAdviceWith(true);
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
