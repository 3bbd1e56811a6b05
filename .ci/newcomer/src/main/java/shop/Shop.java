package shop;

import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Sends one order through a {@code broker:} route, and prints what comes out. */
public final class Shop {
    private Shop() {}

    public static void main(String[] args) throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(
                    camel,
                    routes -> routes.from("broker:queue:orders")
                            .transform(routes.simple("Invoice for ${body}"))
                            .to("broker:queue:invoices"));
            camel.start();
            camel.createProducerTemplate().sendBody("broker:queue:orders", "two saddles");
            System.out.println(camel.createConsumerTemplate().receiveBody("broker:queue:invoices", 60_000));
        }
    }
}
