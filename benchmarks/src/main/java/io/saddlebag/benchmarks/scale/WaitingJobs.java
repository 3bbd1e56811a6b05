package io.saddlebag.benchmarks.scale;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.Broker;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.jms.ScheduledMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Schedules jobs of 1 KiB that will not fire during the run, at random times through tomorrow. */
final class WaitingJobs {
    private static final int BATCH = 1000;
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private final SplittableRandom random = new SplittableRandom(1);
    private final Bodies bodies = new Bodies();
    private final Session session;
    private final MessageProducer producer;

    WaitingJobs(Broker broker) throws JMSException {
        session = broker.connectionFactory().createConnection().createSession(Session.SESSION_TRANSACTED);
        producer = session.createProducer(session.createQueue("tomorrow"));
    }

    void fill(long count) throws JMSException {
        for (long left = count; left > 0; left -= BATCH) {
            add((int) Math.min(BATCH, left));
        }
    }

    /** Adds jobs in one transaction, and returns their ids. */
    @CanIgnoreReturnValue
    List<String> add(int count) throws JMSException {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Message message = bodies.message(session, i);
            message.setLongProperty(ScheduledMessage.AMQ_SCHEDULED_DELAY, DAY_MILLIS + random.nextLong(DAY_MILLIS));
            producer.send(message);
            ids.add(message.getJMSMessageID());
        }
        session.commit();
        return ids;
    }
}
