package io.saddlebag.benchmarks.soak;

import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Listens to a flow with automatic acknowledgements, which reach the disk a little later. */
final class AutomaticReader {
    /** They are promised on disk within 100 ms. The rest is room for a slow sync. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Taken(long id, long nanos) {}

    private final Flow flow;
    private final Bodies bodies = new Bodies();
    private final Deque<Taken> unsettled = new ArrayDeque<>();

    AutomaticReader(Flow flow) {
        this.flow = flow;
    }

    void listen(Connection connection) throws JMSException {
        Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        session.createConsumer(flow.destination(session))
                .setMessageListener(message -> Child.guard(() -> take(message)));
    }

    /** Tells of the rest, once the broker has stopped cleanly. */
    synchronized void brokerClosed() {
        unsettled.forEach(taken -> Event.SETTLED.tell(flow, 0, taken.id()));
        unsettled.clear();
    }

    private synchronized void take(Message message) throws JMSException {
        Taken taken = new Taken(bodies.idOf(message), System.nanoTime());
        Event.TAKEN.tell(flow, 0, taken.id());
        unsettled.add(taken);
        while (taken.nanos() - unsettled.getFirst().nanos() > GRACE_NANOS) {
            Event.SETTLED.tell(flow, 0, unsettled.removeFirst().id());
        }
    }
}
