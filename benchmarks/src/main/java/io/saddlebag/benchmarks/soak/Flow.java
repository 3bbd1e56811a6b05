package io.saddlebag.benchmarks.soak;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;

/** One kind of traffic. Each numbers its own messages. */
enum Flow {
    /** A persistent queue whose consumer acknowledges automatically. */
    PLAIN(25, 1),
    /** Ten to a commit, with mixed priorities. */
    TRANSACTED(20, 1),
    /** Half are consumed in time if they can be, and the rest expire to the dead letter queue. */
    EXPIRING(10, 1),
    /** One in ten fails once, and one in a hundred fails until it is dead-lettered. */
    RETRIED(10, 1),
    /** Delayed by the scheduler, each by its own time. */
    SCHEDULED(10, 1),
    /** A topic with two durable subscriptions. */
    DURABLE_TOPIC(10, 2),
    /** A topic with two plain subscribers. Nothing is stored, so a kill may lose what is on its way. */
    VOLATILE_TOPIC(10, 2),
    /** Its consumer stays far behind, so that live messages lie in old journal segments. */
    SLOW(5, 1);

    /** Its percentage of the messages sent. */
    final int share;
    /** How many readers get each message. */
    final int copies;

    Flow(int share, int copies) {
        this.share = share;
        this.copies = copies;
    }

    boolean isPersistent() {
        return this != VOLATILE_TOPIC;
    }

    Destination destination(Session session) throws JMSException {
        return copies > 1 ? session.createTopic(name()) : session.createQueue(name());
    }
}
