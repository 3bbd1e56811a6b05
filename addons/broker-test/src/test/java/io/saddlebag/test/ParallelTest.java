package io.saddlebag.test;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two tests that are sure to overlap use the same queue and topic, and leave their messages behind. */
@Execution(ExecutionMode.CONCURRENT)
class ParallelTest extends BrokerTestSupport {
    private static final CyclicBarrier BOTH = new CyclicBarrier(2);

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("broker:topic:bar").to("broker:queue:foo");
            }
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "two"})
    void eachSeesOnlyItsOwnMessages(String name) throws Exception {
        BOTH.await(1, TimeUnit.MINUTES);
        template.sendBody("broker:topic:bar", name);
        BOTH.await(1, TimeUnit.MINUTES);

        broker.assertQueue("foo").hasBodies(name);
    }
}
