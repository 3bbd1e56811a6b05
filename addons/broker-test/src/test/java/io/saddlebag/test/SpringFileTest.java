package io.saddlebag.test;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.Test;

class SpringFileTest extends BrokerSpringTestSupport {
    SpringFileTest() {
        super("orders.xml");
        testConfiguration().withUseAdviceWith(true);
    }

    @Test
    void theFilesPoliciesApplyAndItsDirectoryPortsAndTimerDoNot() throws Exception {
        AdviceWith.adviceWith(context, "ticker", route -> route.replaceFromWith("direct:tick"));
        context.start();

        template.sendBody("direct:tick", "tick");
        broker.advance(ofSeconds(11));

        broker.assertQueue("graveyard").hasBodies("tick").allDiedOf("expired");
        assertThat(broker.broker().settings().connectors()).isEmpty();
        assertThat(Path.of("target", "live-data")).doesNotExist();
    }
}
