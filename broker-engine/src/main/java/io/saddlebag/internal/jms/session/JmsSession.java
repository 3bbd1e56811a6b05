package io.saddlebag.internal.jms.session;

import io.saddlebag.config.Address;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.PreparedTransactions;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.jms.message.JmsDestination;
import io.saddlebag.internal.jms.message.JmsMessage;
import io.saddlebag.internal.jms.message.MessageFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueSession;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The face of a session: it checks arguments and makes things. {@link SessionCore} has the state. */
public sealed class JmsSession implements BrokerSession, QueueSession, TopicSession permits JmsXaSession {
    private final SessionCore core;
    private final int mode;
    private final Domain domain;

    JmsSession(SessionCore core, int mode, Domain domain) {
        this.core = core;
        this.mode = mode;
        this.domain = domain;
    }

    void adopt(Delivery delivery) {
        core.adopt(delivery);
    }

    @Override
    public Message createMessage() throws JMSException {
        core.checkOpen();
        return new JmsMessage();
    }

    @Override
    public TextMessage createTextMessage() throws JMSException {
        return messages().text(null);
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) throws JMSException {
        return messages().text(text);
    }

    @Override
    public BytesMessage createBytesMessage() throws JMSException {
        return messages().bytes();
    }

    @Override
    public long maxMessageSize() {
        return core.client().maxMessageSize();
    }

    @Override
    public BytesMessage createBytesMessage(byte[] body) throws JMSException {
        return messages().bytes(body);
    }

    @Override
    public MapMessage createMapMessage() throws JMSException {
        return messages().map();
    }

    @Override
    public StreamMessage createStreamMessage() throws JMSException {
        return messages().stream();
    }

    @Override
    public ObjectMessage createObjectMessage() throws JMSException {
        return messages().object();
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) throws JMSException {
        ObjectMessage message = createObjectMessage();
        message.setObject(object);
        return message;
    }

    @Override
    public Queue createQueue(String name) throws JMSException {
        checkForQueues();
        return JmsDestination.queue(name, core.connection());
    }

    @Override
    public Topic createTopic(String name) throws JMSException {
        checkForTopics();
        return JmsDestination.topic(name, core.connection());
    }

    @Override
    public TemporaryQueue createTemporaryQueue() throws JMSException {
        checkForQueues();
        return (TemporaryQueue) core.connection().createTemporary(Address.Kind.TEMP_QUEUE);
    }

    @Override
    public TemporaryTopic createTemporaryTopic() throws JMSException {
        checkForTopics();
        return (TemporaryTopic) core.connection().createTemporary(Address.Kind.TEMP_TOPIC);
    }

    @Override
    public JmsProducer createProducer(@Nullable Destination destination) throws JMSException {
        core.checkOpen();
        return core.adopt(new JmsProducer(this, core, destination == null ? null : JmsDestination.from(destination)));
    }

    @Override
    public JmsProducer createSender(@Nullable Queue queue) throws JMSException {
        return createProducer(queue);
    }

    @Override
    public JmsProducer createPublisher(@Nullable Topic topic) throws JMSException {
        return createProducer(topic);
    }

    @Override
    public JmsConsumer createConsumer(Destination destination) throws JMSException {
        return createConsumer(destination, null, false);
    }

    @Override
    public JmsConsumer createConsumer(Destination destination, @Nullable String selector) throws JMSException {
        return createConsumer(destination, selector, false);
    }

    @Override
    public JmsConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal)
            throws JMSException {
        core.checkOpen();
        JmsDestination from = JmsDestination.from(destination);
        return consumer(
                from,
                ConsumerOptions.from(from.address())
                        .selector(selector)
                        .noLocal(noLocal && from.address().isTopic()));
    }

    @Override
    public JmsConsumer createReceiver(Queue queue) throws JMSException {
        return createConsumer(queue);
    }

    @Override
    public JmsConsumer createReceiver(Queue queue, @Nullable String selector) throws JMSException {
        return createConsumer(queue, selector);
    }

    @Override
    public JmsConsumer createSubscriber(Topic topic) throws JMSException {
        return createConsumer(topic);
    }

    @Override
    public JmsConsumer createSubscriber(Topic topic, @Nullable String selector, boolean noLocal) throws JMSException {
        return createConsumer(topic, selector, noLocal);
    }

    @Override
    public JmsConsumer createDurableSubscriber(Topic topic, String name) throws JMSException {
        return createDurableConsumer(topic, name);
    }

    @Override
    public JmsConsumer createDurableSubscriber(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        return createDurableConsumer(topic, name, selector, noLocal);
    }

    @Override
    public JmsConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
        return createDurableConsumer(topic, name, null, false);
    }

    @Override
    public JmsConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal)
            throws JMSException {
        JmsDestination from = subscribable(topic, name);
        if (core.client().clientId() == null) {
            throw new IllegalStateException(
                    "A durable subscription that is not shared needs a connection with a client id");
        }
        return consumer(
                from, subscription(from, name, true, false).selector(selector).noLocal(noLocal));
    }

    @Override
    public JmsConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
        return createSharedConsumer(topic, name, null);
    }

    @Override
    public JmsConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) throws JMSException {
        JmsDestination from = subscribable(topic, name);
        return consumer(from, subscription(from, name, false, true).selector(selector));
    }

    @Override
    public JmsConsumer createSharedDurableConsumer(Topic topic, String name) throws JMSException {
        return createSharedDurableConsumer(topic, name, null);
    }

    @Override
    public JmsConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector)
            throws JMSException {
        JmsDestination from = subscribable(topic, name);
        return consumer(from, subscription(from, name, true, true).selector(selector));
    }

    @Override
    public void unsubscribe(String name) throws JMSException {
        checkForTopics();
        checkSubscriptionName(name);
        JmsErrors.run(() -> core.client().unsubscribe(name));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) throws JMSException {
        return createBrowser(queue, null);
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
        checkForQueues();
        JmsDestination from = JmsDestination.from(queue);
        return new JmsBrowser(
                core,
                from,
                withOptions(from, ConsumerOptions.from(from.address()).selector(selector))
                        .selector());
    }

    @Override
    public boolean getTransacted() throws JMSException {
        return getAcknowledgeMode() == SESSION_TRANSACTED;
    }

    @Override
    public int getAcknowledgeMode() throws JMSException {
        core.checkOpen();
        return mode;
    }

    /** What {@code JMSContext.acknowledge()} does. */
    public void acknowledge() throws JMSException {
        core.checkOpen();
        if (core.settlement() instanceof BatchSettlement batch) {
            batch.acknowledge();
        }
    }

    @Override
    public void commit() throws JMSException {
        core.commit();
    }

    @Override
    public PendingCommit commitAfter(@Nullable PendingCommit earlier) throws JMSException {
        return core.endingTransaction("commit").commitAfter(earlier);
    }

    @Override
    public void releaseUnseen() {
        core.settlement().releaseAll(false);
    }

    @Override
    public void releaseExcused() {
        core.settlement().excuse();
    }

    @Override
    public void prepare(TransactionId id, @Nullable String decider) throws JMSException {
        core.endingTransaction("prepare").prepare(id, decider);
    }

    @Override
    public PreparedTransactions prepared() {
        return core.client().prepared();
    }

    @Override
    public void rollback() throws JMSException {
        core.rollback(Failure.UNKNOWN);
    }

    @Override
    public void rollback(Throwable cause, @Nullable String routeId) throws JMSException {
        core.rollback(Failure.of(cause, routeId));
    }

    @Override
    public void recover() throws JMSException {
        core.recover();
    }

    @Override
    public void close() throws JMSException {
        core.close();
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        core.checkOpen();
        return null;
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
        core.checkOpen();
        if (listener != null) {
            throw new JMSException(JmsConnection.NO_SERVER_FACILITIES);
        }
    }

    @Override
    public void run() {
        throw new JMSRuntimeException(JmsConnection.NO_SERVER_FACILITIES);
    }

    private JmsConsumer consumer(JmsDestination from, ConsumerOptions.Builder options) throws JMSException {
        return core.adopt(new JmsConsumer(core, from, withOptions(from, options.inJvm())));
    }

    private static ConsumerOptions withOptions(JmsDestination from, ConsumerOptions.Builder options)
            throws JMSException {
        if (!from.options().isEmpty()) {
            DestinationOptions.apply(from, options);
        }
        return options.build();
    }

    private static ConsumerOptions.Builder subscription(
            JmsDestination topic, String name, boolean durable, boolean shared) {
        return ConsumerOptions.from(topic.address()).subscription(name, durable, shared);
    }

    private JmsDestination subscribable(Topic topic, String name) throws JMSException {
        checkForTopics();
        JmsDestination destination = JmsDestination.from(topic);
        checkSubscriptionName(name);
        return destination;
    }

    private static void checkSubscriptionName(@Nullable String name) throws JMSException {
        if (name == null || name.isEmpty()) {
            throw new InvalidDestinationException("A subscription's name must not be null or empty");
        }
    }

    private MessageFactory messages() throws JMSException {
        core.checkOpen();
        return core.connection().messages();
    }

    private void checkForQueues() throws JMSException {
        core.checkOpen();
        domain.checkHasQueues();
    }

    private void checkForTopics() throws JMSException {
        core.checkOpen();
        domain.checkHasTopics();
    }
}
