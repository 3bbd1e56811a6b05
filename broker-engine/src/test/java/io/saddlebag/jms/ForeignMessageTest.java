package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.math.BigDecimal;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQObjectMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQStreamMessage;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;

/** Sends the messages and destinations of ActiveMQ's client, which needs no connection to make them. */
class ForeignMessageTest extends ProviderFixture {
    @Test
    void everyKindOfBodyIsCopied() throws Exception {
        TextMessage text = new ActiveMQTextMessage();
        text.setText("hello");
        byte[] large = new byte[10_000];
        large[9_999] = 1;
        BytesMessage bytes = new ActiveMQBytesMessage();
        bytes.writeBytes(large);
        MapMessage map = new ActiveMQMapMessage();
        map.setLong("count", 7);
        StreamMessage stream = new ActiveMQStreamMessage();
        stream.writeChar('x');
        ActiveMQObjectMessage object = new ActiveMQObjectMessage();
        object.setObject(BigDecimal.TEN);

        assertThat(delivered(text).getText()).isEqualTo("hello");
        assertThat(delivered(bytes).getBody(byte[].class)).isEqualTo(large);
        assertThat(delivered(map).getObject("count")).isEqualTo(7L);
        assertThat(delivered(stream).readObject()).isEqualTo('x');
        assertThat(delivered((ObjectMessage) object).getObject()).isEqualTo(BigDecimal.TEN);
    }

    @Test
    void headersAndPropertiesAreCopiedAndTheSendShowsOnTheOriginal() throws Exception {
        Message foreign = new ActiveMQMessage();
        foreign.setJMSCorrelationID("request-1");
        foreign.setJMSReplyTo(new ActiveMQTopic("replies"));
        foreign.setShortProperty("size", (short) 3);

        session.createProducer(new ActiveMQQueue("orders")).send(foreign, DeliveryMode.PERSISTENT, 8, 1000);
        Message received = next(queue);

        assertThat(received.getJMSCorrelationID()).isEqualTo("request-1");
        assertThat(received.getJMSReplyTo()).isEqualTo(session.createTopic("replies"));
        assertThat(received.getObjectProperty("size")).isEqualTo((short) 3);
        assertThat(foreign.getJMSMessageID()).isEqualTo(received.getJMSMessageID());
        assertThat(foreign.getJMSPriority()).isEqualTo(8);
        assertThat(foreign.getJMSExpiration()).isEqualTo(timer.now() + 1000);
    }
}
