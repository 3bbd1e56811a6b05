package io.saddlebag;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.Counters;
import io.saddlebag.jms.BrokerConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the discarding DLQ plugin does with a message that fails on a temporary destination. */
class DiscardingTemporariesTest {
    @ParameterizedTest
    @CsvSource({
        "dropAll=false,                                                queue, true",
        "dropAll=false,                                                topic, true",
        "dropAll=false&broker.discardingDLQ.dropTemporaryQueues=false, queue, false",
        "dropAll=false&broker.discardingDLQ.dropTemporaryQueues=false, topic, true",
        "dropAll=false&broker.discardingDLQ.dropTemporaryTopics=false, queue, true",
        "dropAll=false&broker.discardingDLQ.dropTemporaryTopics=false, topic, false",
        "dropOnly=orders,                                              queue, false",
        "dropOnly=orders,                                              topic, false"
    })
    void itIsDroppedOrDeadLetteredAsTheSettingsSay(String settings, String kind, boolean dropped) {
        String url = "vm://discarding?broker.persistent=false&jms.redeliveryPolicy.maximumRedeliveries=0"
                + "&broker.discardingDLQ." + settings;
        try (BrokerConnectionFactory factory = new BrokerConnectionFactory(url);
                JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            Destination temporary = kind.equals("queue") ? jms.createTemporaryQueue() : jms.createTemporaryTopic();
            JMSConsumer consumer = jms.createConsumer(temporary);
            jms.createProducer().send(temporary, "poison");
            jms.commit();

            assertThat(consumer.receive(10_000)).isNotNull();
            jms.rollback();

            Counters totals =
                    Broker.find("discarding").orElseThrow().admin().figures().totals();
            assertThat(totals.droppedCount()).isEqualTo(dropped ? 1 : 0);
            assertThat(totals.deadLetteredCount()).isEqualTo(dropped ? 0 : 1);
        }
    }
}
