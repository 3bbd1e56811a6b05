package io.saddlebag.internal.camel.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.internal.client.jms.BrokerMessageConsumer;
import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.client.jms.SettleableMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

/**
 * A session that receives, and settles each message once its fate is known.
 *
 * <p>Saddlebag settles single messages, from any thread. Standard JMS has one sure way to have a message retried, a
 * rollback, so on other providers the session is transacted and holds one message at a time.
 */
public final class ConsumerSession implements AutoCloseable {
    private final ProducerSession producerSession;
    private final ConsumerSpec subscription;
    private final boolean mayPrefetch;
    private final boolean individual;
    private volatile @Nullable MessageConsumer consumer;
    private volatile @Nullable ProducerSession lastSends;
    private volatile boolean closed;

    public ConsumerSession(ManagedConnection connection, ConsumerSpec subscription, boolean transacted)
            throws JMSException {
        this(connection, subscription, transacted, false);
    }

    private ConsumerSession(ManagedConnection connection, ConsumerSpec subscription, boolean transacted, boolean polls)
            throws JMSException {
        this.individual = connection.provider().settlesSingly() && !transacted;
        this.producerSession = connection
                .openConnection()
                .open(individual ? BrokerSession.INDIVIDUAL_ACKNOWLEDGE : Session.SESSION_TRANSACTED);
        boolean saddlebag = producerSession.openConnection().leadsToSaddlebag();
        boolean pulls = polls && !saddlebag && !subscription.address().isTemporary() && isActiveMq();
        this.subscription = pulls ? subscription.withoutPrefetch() : subscription;
        this.mayPrefetch = !saddlebag && !pulls;
    }

    /** One that takes no message ahead of a receive, if the provider can be told so. */
    public static ConsumerSession forPolls(ManagedConnection connection, ConsumerSpec subscription)
            throws JMSException {
        return new ConsumerSession(connection, subscription, false, true);
    }

    /** A pool wraps connections and sessions but not messages, and Artemis gives the same provider name. */
    private boolean isActiveMq() throws JMSException {
        return producerSession
                .session()
                .createMessage()
                .getClass()
                .getName()
                .startsWith("org.apache.activemq.command.");
    }

    /** Whether its consumer may keep messages from others while nobody receives from it. */
    public boolean mayPrefetch() {
        return mayPrefetch;
    }

    public @Nullable MessageConsumer consumer() {
        return consumer;
    }

    /** The sending side of the same session. */
    public ProducerSession producerSession() {
        return producerSession;
    }

    /** A transacted session on the same connection, which closes with this one. */
    public ProducerSession forLastSends() throws JMSException {
        ProducerSession sender = lastSends;
        if (sender == null) {
            sender = producerSession.openConnection().open(Session.SESSION_TRANSACTED);
            lastSends = sender;
        }
        return sender;
    }

    /** Fails the sends of pending commits that flow control holds. Commits that have all their sends go on. */
    public void failHeldSends() {
        ProducerSession sender = lastSends;
        (sender != null ? sender : producerSession).failHeldSends();
    }

    /** Whether what it takes from is known to have more than the one message in hand. */
    public boolean hasBacklog() {
        return consumer instanceof BrokerMessageConsumer ours && ours.hasBacklog();
    }

    public boolean isUsable() {
        return !closed && producerSession.openConnection().isAlive();
    }

    public boolean isSubscribed() {
        return consumer != null && isUsable();
    }

    /** The consumer, made now if there is none. */
    @CanIgnoreReturnValue
    public MessageConsumer subscribe() throws JMSException {
        MessageConsumer current = consumer;
        if (current == null) {
            current = subscription.subscribe(producerSession);
            consumer = current;
        }
        return current;
    }

    /** Closes the consumer. Messages in hand can still be settled. */
    public void unsubscribe() {
        MessageConsumer current = consumer;
        consumer = null;
        if (current != null) {
            OpenConnection.closeQuietly(current);
        }
    }

    /** Acknowledges the message, waiting for the disk if asked to. */
    public void succeed(Message message, boolean onDisk) throws JMSException {
        if (!individual) {
            producerSession.session().commit();
        } else if (onDisk) {
            message.acknowledge();
        } else {
            ((SettleableMessage) message).done();
        }
    }

    /** Has the message retried, or dead-lettered if it has no attempts left. */
    public void fail(Message message, Throwable cause, @Nullable String routeId) throws JMSException {
        if (individual) {
            ((SettleableMessage) message).failed(cause, routeId);
        } else if (producerSession.session() instanceof BrokerSession session) {
            session.rollback(cause, routeId);
        } else {
            producerSession.session().rollback();
        }
    }

    /** Like {@link #fail}, but with no retry if the message can be settled on its own. */
    public void reject(Message message, Throwable cause, @Nullable String routeId) throws JMSException {
        if (individual) {
            ((SettleableMessage) message).rejected(cause, routeId);
        } else {
            fail(message, cause, routeId);
        }
    }

    /** Whether a message that is given back will be there for the next consumer. */
    public boolean keepsMessages() {
        return !subscription.isNonDurable();
    }

    /** Returns a message that a route has seen, without blaming it. That may close this consumer session. */
    public void giveBack(Message message) {
        if (individual) {
            ((SettleableMessage) message).release(true);
        } else {
            close();
        }
    }

    /** Returns the message that it took last as if it had never been taken. Another provider can only close. */
    public void releaseUnseen(Message message) {
        if (individual) {
            ((SettleableMessage) message).release(false);
        } else if (producerSession.session() instanceof BrokerSession session) {
            session.releaseUnseen();
        } else {
            close();
        }
    }

    /** Returns all that it has in hand, to come again as redelivered. That spends no retry. Only Saddlebag can. */
    public void releaseExcused() {
        ((BrokerSession) producerSession.session()).releaseExcused();
    }

    @Override
    public void close() {
        closed = true;
        ProducerSession sender = lastSends;
        if (sender != null) {
            sender.close();
        }
        producerSession.close();
    }
}
