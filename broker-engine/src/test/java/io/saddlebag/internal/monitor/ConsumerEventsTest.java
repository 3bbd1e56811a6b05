package io.saddlebag.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.BrokerEvent;
import jakarta.jms.JMSContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsumerEventsTest {
    @Test
    void theListOfConsumersHasChangedByTheTimeThatListenersAreTold() {
        List<Integer> listed = new ArrayList<>();
        try (MonitoredBroker broker = new MonitoredBroker(settings -> {});
                JMSContext jms = broker.jms()) {
            broker.admin.listen(event -> {
                if (event.type() == BrokerEvent.Type.CONSUMERS_CHANGED) {
                    listed.add(broker.admin.consumers().size());
                }
            });

            jms.createConsumer(jms.createQueue("orders")).close();

            assertThat(listed).containsExactly(1, 0);
        }
    }
}
