package io.saddlebag.examples.xml;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.test.BrokerSpringTestSupport;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RequestReplyTest extends BrokerSpringTestSupport {
    RequestReplyTest() {
        super("request-reply.xml");
        testConfiguration().withUseAdviceWith(true);
    }

    @BeforeEach
    void standInForTheTimer() throws Exception {
        AdviceWith.adviceWith(context, "ask", route -> route.replaceFromWith("direct:ask"));
        context.start();
    }

    @Test
    void theCallerGetsTheOtherRoutesAnswer() {
        assertThat(template.requestBody("direct:ask", null, String.class)).isEqualTo("A saddle costs 250");
        broker.assertQueue("prices").isEmpty();
    }
}
