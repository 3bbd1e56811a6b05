package io.saddlebag.benchmarks.micro;

import io.saddlebag.Broker;
import io.saddlebag.benchmarks.child.Bodies;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Objects;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One send and one receive on one thread, through JMS and with no store, while the queue keeps its depth. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls open first.
public class QueueBenchmark {
    @Param({"0", "100000"})
    int depth;

    private final Bodies bodies = new Bodies();
    private Broker broker;
    private Session session;
    private MessageProducer producer;
    private MessageConsumer consumer;

    @Setup
    public void open() throws JMSException {
        broker = Broker.builder().persistent(false).start();
        Connection connection = broker.connectionFactory().createConnection();
        connection.start();
        session = connection.createSession();
        producer = session.createProducer(session.createQueue("bench"));
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        consumer = session.createConsumer(session.createQueue("bench"));
        for (int id = 0; id < depth; id++) {
            producer.send(bodies.message(session, id));
        }
    }

    @TearDown
    public void close() {
        broker.close();
    }

    @Benchmark
    public Message sendAndReceive() throws JMSException {
        producer.send(bodies.message(session, 0));
        return Objects.requireNonNull(consumer.receiveNoWait());
    }
}
