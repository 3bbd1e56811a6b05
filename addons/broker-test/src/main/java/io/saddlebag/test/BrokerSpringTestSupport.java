package io.saddlebag.test;

import org.apache.camel.test.spring.junit5.CamelSpringTestSupport;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.ClassPathXmlApplicationContext;

/**
 * A {@link CamelSpringTestSupport} that loads an application's own Spring files and gives them a {@link TestBroker} in
 * place of the broker that they declare or name. It needs {@code camel-test-spring-junit5}.
 */
public abstract class BrokerSpringTestSupport extends CamelSpringTestSupport {
    /** Change its settings in the constructor, since it starts with the routes. */
    @RegisterExtension
    protected final TestBroker broker = new TestBroker();

    private final String[] files;

    /** The files are on the class path, unless they start with {@code file:}. */
    protected BrokerSpringTestSupport(String... files) {
        this.files = files.clone();
    }

    @Override
    protected AbstractApplicationContext createApplicationContext() {
        ClassPathXmlApplicationContext spring =
                new ClassPathXmlApplicationContext(files, false, getRouteExcludingApplicationContext());
        new TestBrokerInitializer(broker).initialize(spring);
        spring.refresh();
        return spring;
    }
}
