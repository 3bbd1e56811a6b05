package io.saddlebag.benchmarks.scale;

import io.saddlebag.Broker;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import io.saddlebag.benchmarks.child.Vitals;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A deep queue of mixed priorities. After a restart a selector takes its matches, and another consumer the rest. */
final class PriorityBacklog {
    private static final int KEYS = 1000;
    private static final int SELECTED_KEY = 7;
    private static final int BATCH = 1000;
    private static final long PATIENCE_MILLIS = 60_000;

    private final Bodies bodies = new Bodies();
    private final Broker broker =
            Broker.builder().dataDirectory(Child.directory()).start();
    private final Ledger ledger;
    private final Session session;
    private final Queue queue;

    private PriorityBacklog(long size) throws JMSException {
        ledger = new Ledger(size);
        Connection connection = broker.connectionFactory().createConnection();
        connection.start();
        session = connection.createSession(Session.SESSION_TRANSACTED);
        queue = session.createQueue("deep");
    }

    /** The size is a multiple of 1000. */
    static void fill(long size) throws JMSException {
        PriorityBacklog backlog = new PriorityBacklog(size);
        backlog.send(size);
        backlog.broker.close();
    }

    static void drain(long size) throws JMSException, InterruptedException {
        PriorityBacklog backlog = new PriorityBacklog(size);
        PriorityOrder order = new PriorityOrder();
        backlog.take(null, 1, order);
        Child.report("restart-ms", Child.millisSinceLaunch());
        Child.report("heap-MiB", Vitals.liveHeapMib());
        backlog.take("k = " + SELECTED_KEY, size / KEYS, new PriorityOrder());
        backlog.take(null, size - 1 - size / KEYS, order);
        backlog.ledger.verify(size);
    }

    private void send(long size) throws JMSException {
        MessageProducer producer = session.createProducer(queue);
        for (long id = 0; id < size; id++) {
            Message message = bodies.message(session, id);
            message.setLongProperty("k", id % KEYS);
            producer.send(message, DeliveryMode.PERSISTENT, priorityOf(id), 0);
            if ((id + 1) % BATCH == 0) {
                session.commit();
            }
        }
    }

    private void take(@Nullable String selector, long count, PriorityOrder order) throws JMSException {
        try (MessageConsumer consumer = session.createConsumer(queue, selector)) {
            for (long taken = 1; taken <= count; taken++) {
                Message message =
                        Objects.requireNonNull(consumer.receive(PATIENCE_MILLIS), "a message is lost or stuck");
                long id = ledger.record(bodies.idOf(message));
                Child.check((id % KEYS == SELECTED_KEY) == (selector != null), "the selector chose wrongly");
                order.next(id, priorityOf(id));
                if (taken % BATCH == 0 || taken == count) {
                    session.commit();
                }
            }
        }
    }

    /** Spreads each key's messages over all priorities. */
    private static int priorityOf(long id) {
        return (int) ((id + id / KEYS) % 10);
    }
}
