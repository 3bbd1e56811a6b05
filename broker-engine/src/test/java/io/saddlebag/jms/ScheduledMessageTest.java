package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageProducer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The scheduler as a JMS application meets it. */
class ScheduledMessageTest extends ProviderFixture {
    @Test
    void theSenderCancelsItsJobByTheMessageId() throws JMSException {
        MessageProducer producer = session.createProducer(null);
        Message job = session.createTextMessage("tick");
        job.setShortProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, (short) 30_000);
        job.setStringProperty(ScheduledMessage.AMQ_SCHEDULED_PERIOD, "10000");
        job.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_REPEAT, 9);
        producer.send(queue, job);
        timer.advance(Duration.ofSeconds(40));
        assertThat(drain(queue)).containsExactly("tick", "tick");

        Message cancel = session.createMessage();
        cancel.setStringProperty(ScheduledMessage.AMQ_SCHEDULER_ACTION, ScheduledMessage.AMQ_SCHEDULER_ACTION_REMOVE);
        cancel.setStringProperty(ScheduledMessage.AMQ_SCHEDULED_ID, job.getJMSMessageID());
        producer.send(session.createTopic(ScheduledMessage.AMQ_SCHEDULER_MANAGEMENT_DESTINATION), cancel);
        timer.advance(Duration.ofMinutes(5));

        assertThat(drain(queue)).isEmpty();
    }

    @Test
    void aCronThatCanNeverFireFailsTheSend() throws JMSException {
        Message job = session.createMessage();
        job.setStringProperty(ScheduledMessage.AMQ_SCHEDULED_CRON, "0 0 30 2 *");

        assertThatThrownBy(() -> session.createProducer(queue).send(job))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining(ScheduledMessage.AMQ_SCHEDULED_CRON);
    }
}
