package io.saddlebag.examples.dsl;

import org.apache.camel.ExchangePattern;
import org.apache.camel.ShutdownRoute;
import org.apache.camel.builder.RouteBuilder;

/** One route asks through a queue and waits. The other's last body is the reply. */
final class RequestReply extends RouteBuilder {
    @Override
    public void configure() {
        from("timer:ask?period=2000")
                .routeId("ask")
                .setBody(constant("saddle"))
                .to(ExchangePattern.InOut, "broker:queue:prices?requestTimeout=5s")
                .log("The reply is: ${body}");

        // Defer keeps it answering during a shutdown, until the last request has its reply.
        from("broker:queue:prices")
                .routeId("answer")
                .shutdownRoute(ShutdownRoute.Defer)
                .transform(simple("A ${body} costs 250"));
    }
}
