package io.saddlebag.examples.dsl;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.test.BrokerTestSupport;
import org.apache.camel.builder.AdviceWith;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RequestReplyTest extends BrokerTestSupport {
    RequestReplyTest() {
        testConfiguration().withUseAdviceWith(true);
    }

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new RequestReply();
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
