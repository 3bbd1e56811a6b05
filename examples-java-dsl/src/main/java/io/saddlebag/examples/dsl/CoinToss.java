package io.saddlebag.examples.dsl;

import java.util.concurrent.ThreadLocalRandom;
import org.apache.camel.builder.RouteBuilder;

/** Tosses go to one topic. Each subscriber's selector takes one side of the coin. */
final class CoinToss extends RouteBuilder {
    @Override
    public void configure() {
        from("timer:toss?period=200")
                .routeId("toss")
                .setHeader("side", () -> ThreadLocalRandom.current().nextBoolean() ? "heads" : "tails")
                .to("broker:topic:tosses");

        from("broker:topic:tosses?selector=side='heads'").to("broker:queue:heads");
        from("broker:topic:tosses?selector=side='tails'").to("broker:queue:tails");
    }
}
