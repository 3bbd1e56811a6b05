package io.saddlebag.examples.scaleout;

import org.apache.camel.ExchangePattern;
import org.apache.camel.builder.RouteBuilder;

/** Routes that say nothing of where the broker is, and so run on an embedded Saddlebag or on a cluster. */
public final class ShopRoutes extends RouteBuilder {
    @Override
    public void configure() {
        from("direct:order").to("broker:queue:orders");

        from("broker:queue:orders?transacted=true&concurrentConsumers=2")
                .routeId("billing")
                .to(ExchangePattern.InOut, "broker:queue:prices")
                .to(ExchangePattern.InOnly, "broker:queue:invoices");

        from("broker:queue:prices").routeId("pricing").transform(simple("${body} costs 5"));
    }
}
