package io.saddlebag.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import org.junit.jupiter.api.Test;

class SpringUrlTest extends BrokerSpringTestSupport {
    SpringUrlTest() {
        super("by-url.xml");
    }

    @Test
    void componentsAndFactoriesAllReachTheTestsBroker() {
        try (JMSContext jms =
                getMandatoryBean(ConnectionFactory.class, "factory").createContext()) {
            jms.createProducer().send(jms.createQueue("in"), "hello");
        }

        broker.assertQueue("out").hasBodies("hello");
        assertThat(Broker.find("localhost")).isEmpty();
    }
}
