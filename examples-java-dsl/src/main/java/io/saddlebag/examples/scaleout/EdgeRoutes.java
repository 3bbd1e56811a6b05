package io.saddlebag.examples.scaleout;

import org.apache.camel.builder.RouteBuilder;

/** A till that goes on selling when the line to head office, the component {@code central}, is down. */
public final class EdgeRoutes extends RouteBuilder {
    @Override
    public void configure() {
        from("direct:sale").to("broker:queue:sales");

        templatedRoute("bridge").parameter("from", "broker:queue:sales").parameter("to", "central:queue:sales");
        templatedRoute("bridge").parameter("from", "central:queue:prices").parameter("to", "broker:queue:prices");
    }
}
