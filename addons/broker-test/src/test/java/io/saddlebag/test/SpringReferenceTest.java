package io.saddlebag.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import org.junit.jupiter.api.Test;

class SpringReferenceTest extends BrokerSpringTestSupport {
    SpringReferenceTest() {
        super("by-reference.xml");
    }

    @Test
    void componentsThatReferToTheBrokerAFactoryOrAPoolAreAllWaitedFor() {
        for (int round = 1; round <= 100; round++) {
            broker.send("a", "hello");
            broker.assertQueue("out").hasSize(round);
        }
        assertThat(Broker.find("live")).isEmpty();
    }
}
