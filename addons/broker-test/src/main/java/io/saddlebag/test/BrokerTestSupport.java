package io.saddlebag.test;

import org.apache.camel.CamelContext;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A {@link CamelTestSupport} whose {@code broker:} endpoints use a {@link TestBroker}. */
public abstract class BrokerTestSupport extends CamelTestSupport {
    /** Change its settings in the constructor, since it starts with the routes. */
    @RegisterExtension
    protected final TestBroker broker = new TestBroker();

    @Override
    @SuppressWarnings("deprecation") // It runs once the test has made its context and registry, and before the start.
    protected void postProcessTest() throws Exception {
        super.postProcessTest();
        CamelContext camel = context();
        broker.attach(camel);
    }
}
