package io.saddlebag.examples.dsl;

import org.apache.camel.builder.RouteBuilder;

/** Each second, three queues get a message that lives for ten seconds. Nothing consumes them. */
final class WalkThrough extends RouteBuilder {
    @Override
    public void configure() {
        from("timer://foo?fixedRate=true&period=1000")
                .routeId("persistent")
                .to("broker:queue:EXPIRE.10S.PERSIST?timeToLive=10000");

        from("timer://foo?fixedRate=true&period=1000")
                .routeId("non-persistent")
                .to("broker:queue:EXPIRE.10S.NONPERSIST?timeToLive=10000&deliveryMode=1");

        from("timer://foo?fixedRate=true&period=1000")
                .routeId("low-priority")
                .to("broker:queue:EXPIRE.10S.NONPERSIST.PRI1?timeToLive=10000&deliveryMode=1&priority=1");
    }
}
