package io.saddlebag.internal.jms.session;

import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;

/** Which variant of the API made a connection or session. One class serves all three, so it is checked when used. */
public enum Domain {
    BOTH,
    QUEUES,
    TOPICS;

    void checkHasQueues() throws JMSException {
        if (this == TOPICS) {
            throw new IllegalStateException("A TopicSession or TopicConnection cannot work with queues");
        }
    }

    void checkHasTopics() throws JMSException {
        if (this == QUEUES) {
            throw new IllegalStateException("A QueueSession or QueueConnection cannot work with topics");
        }
    }

    static Queue asQueue(Destination destination) throws JMSException {
        if (destination instanceof Queue queue) {
            return queue;
        }
        throw new IllegalStateException(destination + " is not a queue");
    }

    static Topic asTopic(Destination destination) throws JMSException {
        if (destination instanceof Topic topic) {
            return topic;
        }
        throw new IllegalStateException(destination + " is not a topic");
    }
}
