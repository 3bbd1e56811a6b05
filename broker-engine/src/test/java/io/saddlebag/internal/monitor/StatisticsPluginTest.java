package io.saddlebag.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.Address;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatisticsPluginTest {
    private static final String TIMESTAMP = "ActiveMQ.Statistics.Destination.Include.First.Message.Timestamp";
    private static final String END_MARKER = "ActiveMQ.Statistics.Destination.List.End.With.Null";

    private final MonitoredBroker broker = new MonitoredBroker(settings -> settings.statisticsPlugin(true));
    private Session session;
    private MessageProducer anonymous;
    private MessageConsumer replies;
    private Destination replyTo;

    @BeforeEach
    void connectAsMatsBrokerMonitorDoes() throws JMSException {
        Connection connection = broker.broker.connectionFactory().createConnection();
        connection.start();
        session = connection.createSession();
        replyTo = session.createTopic("matsbrokermonitor.MatsBrokerMonitor.ActiveMQ.Statistics");
        replies = session.createConsumer(replyTo);
        anonymous = session.createProducer(null);
        anonymous.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        anonymous.setTimeToLive(300_000);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void answersAWholeRoundOfMatsBrokerMonitorInOrder() throws JMSException {
        broker.clock.advance(Duration.ofSeconds(5));
        broker.send("orders", "one");
        broker.clock.advance(Duration.ofSeconds(5));
        broker.send("orders", "two");
        broker.admin.createDestination(Address.queue("quiet"));

        ask(session.createTopic("ActiveMQ.Statistics.Broker"));
        ask(session.createQueue("ActiveMQ.Statistics.Destination.>"), TIMESTAMP);
        ask(session.createTopic("ActiveMQ.Statistics.Destination.>"), TIMESTAMP);
        List<MapMessage> round = untilEndMarker();

        assertThat(round).hasSize(4);
        MapMessage whole = round.get(0);
        assertCommonFields(whole);
        assertTypes(whole, Long.class, "storeUsage", "storeLimit", "tempUsage", "tempLimit");
        assertTypes(whole, Integer.class, "storePercentUsage", "tempPercentUsage");
        assertTypes(whole, String.class, "vm", "dataDirectory", "openwire", "stomp", "ssl", "stomp+ssl");
        assertThat(whole.itemExists("destinationName")).isFalse();

        MapMessage orders = round.get(1);
        assertCommonFields(orders);
        assertThat(orders.getString("destinationName")).isEqualTo("queue://orders");
        assertThat(orders.getObject("size")).isEqualTo(2L);
        assertThat(orders.getObject("firstMessageTimestamp"))
                .isEqualTo(MonitoredBroker.START.plusSeconds(5).toEpochMilli());
        assertThat(orders.itemExists("storeUsage")).isFalse();
        assertThat(round.get(2).getObject("firstMessageTimestamp")).isEqualTo(0L);
        assertThat(round.get(3).getString("destinationName"))
                .isEqualTo("topic://matsbrokermonitor.MatsBrokerMonitor.ActiveMQ.Statistics");
        assertThat(broker.admin.destinations())
                .noneMatch(d -> d.address().name().startsWith("ActiveMQ.Statistics"));
    }

    @Test
    void theDotIsOptionalAndTheTimestampComesOnlyWhenAskedFor() throws JMSException {
        broker.send("orders", "one");
        broker.send("other", "one");

        ask(session.createQueue("ActiveMQ.Statistics.Destinationorders"));

        List<MapMessage> round = untilEndMarker();
        assertThat(round).hasSize(1);
        assertThat(round.get(0).getString("destinationName")).isEqualTo("queue://orders");
        assertThat(round.get(0).itemExists("firstMessageTimestamp")).isFalse();
    }

    @Test
    void aResetClearsTheCountersFirst() throws JMSException {
        broker.send("orders", "one");

        ask(session.createQueue("ActiveMQ.Statistics.Broker"), "ActiveMQ.Statistics.Broker.Reset");

        MapMessage reply = untilEndMarker().get(0);
        assertThat(reply.getLong("enqueueCount")).isZero();
        assertThat(reply.getLong("size")).isEqualTo(1);
    }

    @Test
    void listsSubscriptions() throws JMSException {
        ask(session.createQueue("ActiveMQ.Statistics.Subscription"));

        MapMessage reply = untilEndMarker().get(0);
        assertThat(reply.getString("destinationName")).startsWith("matsbrokermonitor.");
        assertTypes(
                reply,
                Long.class,
                "sessionId",
                "enqueueCounter",
                "dequeueCounter",
                "dispatchedCounter",
                "dispatchedQueueSize");
        assertTypes(reply, Integer.class, "prefetchSize", "maximumPendingMessageLimit");
        assertTypes(reply, Boolean.class, "exclusive", "retroactive", "slowConsumer");
    }

    @Test
    void aMessageWithoutAReplyAddressIsAnOrdinaryMessage() {
        broker.send("ActiveMQ.Statistics.Broker", "no request");

        assertThat(broker.size("ActiveMQ.Statistics.Broker")).isEqualTo(1);
    }

    private void ask(Destination destination, String... properties) throws JMSException {
        Message request = session.createMessage();
        request.setJMSReplyTo(replyTo);
        request.setJMSCorrelationID(List.of(properties).contains(END_MARKER) ? "end" : "asked");
        for (String property : properties) {
            request.setBooleanProperty(property, false);
        }
        anonymous.send(destination, request);
    }

    private List<MapMessage> untilEndMarker() throws JMSException {
        ask(session.createQueue("ActiveMQ.Statistics.Destination.nothing.has.this.name"), END_MARKER);
        List<MapMessage> round = new ArrayList<>();
        while (true) {
            MapMessage reply = (MapMessage) replies.receive(MonitoredBroker.PATIENCE_MILLIS);
            if (!reply.getMapNames().hasMoreElements()) {
                assertThat(reply.getJMSCorrelationID()).isEqualTo("end");
                return round;
            }
            round.add(reply);
        }
    }

    private static void assertCommonFields(MapMessage reply) throws JMSException {
        assertThat(reply.getJMSType()).isEqualTo("Advisory");
        assertThat(reply.getJMSCorrelationID()).isEqualTo("asked");
        assertThat(reply.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertThat(reply.getJMSTimestamp()).isPositive();
        assertTypes(reply, String.class, "brokerName", "brokerId");
        assertTypes(
                reply,
                Long.class,
                "size",
                "enqueueCount",
                "dequeueCount",
                "dispatchCount",
                "expiredCount",
                "inflightCount");
        assertTypes(
                reply,
                Long.class,
                "messagesCached",
                "averageMessageSize",
                "memoryUsage",
                "memoryLimit",
                "consumerCount",
                "producerCount");
        assertTypes(reply, Integer.class, "memoryPercentUsage");
        assertTypes(reply, Double.class, "averageEnqueueTime", "minEnqueueTime", "maxEnqueueTime");
    }

    private static void assertTypes(MapMessage reply, Class<?> type, String... fields) throws JMSException {
        for (String field : fields) {
            assertThat(reply.getObject(field)).as(field).isInstanceOf(type);
        }
    }
}
