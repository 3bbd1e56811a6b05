package io.saddlebag.examples.dsl;

import org.apache.camel.builder.RouteBuilder;

/** One of three orders keeps failing, and is dead-lettered. Once the cause is fixed, it is reissued and ships. */
final class PoisonMessage extends RouteBuilder {
    @Override
    public void configure() {
        Stock stock = new Stock();

        // The dead letter keeps the stack trace, so the log can do without seven copies of it.
        onException(IllegalArgumentException.class).logExhausted(false);

        from("timer:start?repeatCount=1")
                .routeId("start")
                .split(constant("saddle,stirrup,bridle"))
                .to("broker:queue:orders")
                .end()
                .setBody(constant("stirrup"))
                .to("broker:queue:new-products?scheduledDelay=15s");

        // The broker retries a failed order six times, a second apart, and then moves it to DLQ.orders.
        from("broker:queue:orders?errorHandlerLogStackTrace=false")
                .routeId("ship")
                .log("Order for a ${body}")
                .bean(stock, "check")
                .to("broker:queue:shipped")
                .log("Shipped a ${body}");

        from("broker:queue:new-products")
                .routeId("fix")
                .bean(stock, "add")
                .log("The shop now has a ${body}")
                .to("broker:queue:DLQ.orders?operation=reissue")
                .log("Dead letters reissued: ${body}");
    }
}
