package io.saddlebag.internal.jms.session;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.jms.message.JmsMessage;
import io.saddlebag.internal.jms.message.Receipt;
import io.saddlebag.internal.message.IdSource;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.TransactionInProgressException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The state and life of a session, which its producers and consumers share.
 *
 * <p>A session ends in two steps. Once <em>halted</em> it delivers nothing more, but a listener that is still running
 * can send and commit. When none is, it is <em>closed</em>.
 */
final class SessionCore {
    private static final int BYTES = 1024;

    private final Client.Reservation reservation;
    private final JmsConnection connection;
    private final Settlement settlement;
    private final IdSource ids = new IdSource();
    private final Set<JmsConsumer> consumers = ConcurrentHashMap.newKeySet();
    private final Set<JmsProducer> producers = ConcurrentHashMap.newKeySet();
    private final Set<Client.Browser> browsers = ConcurrentHashMap.newKeySet();

    private final AtomicInteger waitingReceives = new AtomicInteger();
    private volatile @Nullable ListenerThread listenerThread;
    private volatile @Nullable AsyncSends asyncSends;
    private volatile boolean halted;
    private volatile boolean closed;

    SessionCore(JmsConnection connection, int mode) throws JMSException {
        this.connection = connection;
        this.settlement = Settlement.of(mode, this);
        this.reservation = JmsErrors.get(() -> connection.client().reserve("session", BYTES));
    }

    JmsConnection connection() {
        return connection;
    }

    Client client() {
        return connection.client();
    }

    Settlement settlement() {
        return settlement;
    }

    /** The enumerations under way, which a close releases. */
    Set<Client.Browser> browsers() {
        return browsers;
    }

    IdSource ids() {
        return ids;
    }

    JmsMessage open(Delivery delivery, Receipt receipt) {
        return connection
                .messages()
                .received(delivery.message(), delivery.deliveryCount(), delivery.firstOfGroup(), receipt);
    }

    synchronized ListenerThread listenerThread() {
        ListenerThread started = listenerThread;
        if (started == null) {
            started = new ListenerThread(this);
            listenerThread = started;
            started.start();
        }
        return started;
    }

    synchronized AsyncSends asyncSends() {
        AsyncSends made = asyncSends;
        if (made == null) {
            made = new AsyncSends();
            asyncSends = made;
        }
        return made;
    }

    JmsConsumer adopt(JmsConsumer consumer) throws JMSException {
        consumers.add(consumer);
        if (closed) {
            consumer.close();
        }
        checkOpen();
        return consumer;
    }

    JmsProducer adopt(JmsProducer producer) throws JMSException {
        producers.add(producer);
        if (closed) {
            producer.abort();
        }
        checkOpen();
        return producer;
    }

    /** Takes over a delivery that another session received. */
    void adopt(Delivery delivery) {
        settlement.track(delivery);
        if (closed) {
            settlement.close();
        }
    }

    void forget(JmsConsumer consumer) {
        consumers.remove(consumer);
        stopListening(consumer);
    }

    void forget(JmsProducer producer) {
        producers.remove(producer);
    }

    void stopListening(JmsConsumer consumer) {
        ListenerThread running = listenerThread;
        if (running != null) {
            running.remove(consumer);
        }
    }

    void checkOpen() throws JMSException {
        if (closed) {
            throw new IllegalStateException("The session is closed");
        }
        connection.checkNotLost();
    }

    boolean isHalted() {
        return halted;
    }

    boolean isDelivering() {
        return !halted && connection.isStarted();
    }

    /** Refuses what would wait for the message listener that asks for it. */
    void refuseFromMessageListener(String action) throws JMSException {
        ListenerThread running = listenerThread;
        if (running != null && running.isCallingThread()) {
            throw new IllegalStateException("A message listener must not " + action);
        }
    }

    /** Refuses what would wait for the completion listener that asks for it. */
    void refuseFromCompletionListener(String action) throws JMSException {
        AsyncSends sends = asyncSends;
        if (sends != null && sends.isCallingThread()) {
            throw new IllegalStateException("A completion listener must not " + action);
        }
    }

    void awaitAsyncSends() {
        AsyncSends sends = asyncSends;
        if (sends != null) {
            sends.awaitCompletion();
        }
    }

    /** Unlike {@link #awaitAsyncSends}, this does not wait for their listeners. */
    void awaitAsyncOutcomes() throws JMSException {
        AsyncSends sends = asyncSends;
        if (sends != null) {
            sends.awaitOutcomes();
        }
    }

    void commit() throws JMSException {
        endingTransaction("commit").commit();
    }

    void rollback(Failure failure) throws JMSException {
        TransactedSettlement transacted = endingTransaction("roll back");
        JmsErrors.run(() -> transacted.rollback(failure));
    }

    void recover() throws JMSException {
        checkOpen();
        ListenerThread running = listenerThread;
        try {
            settlement.recover(running == null ? null : running.callersDelivery());
        } catch (BrokerException e) {
            throw JmsErrors.translate(e);
        }
    }

    boolean isIdle(Set<Thread> held, Set<Thread> receiving) {
        return consumers.stream().allMatch(consumer -> consumer.isIdle(held, receiving));
    }

    /** A receive counts itself before it looks at whether it may deliver. */
    void countWaitingReceive(int change) {
        waitingReceives.addAndGet(change);
    }

    /** Has every waiting thread look again at whether it may deliver. */
    void wakeAll() {
        ListenerThread running = listenerThread;
        if (running != null || waitingReceives.get() > 0) {
            consumers.forEach(JmsConsumer::wake);
        }
        if (running != null) {
            running.wakeup().raise();
        }
    }

    /** Waits for the listener or receive that is handing over a message. */
    void awaitDeliveries() {
        for (JmsConsumer consumer : consumers) {
            consumer.awaitDelivery();
        }
    }

    void halt() {
        halted = true;
        wakeAll();
    }

    void close() throws JMSException {
        refuseFromMessageListener("close its own session");
        refuseFromCompletionListener("close its own session");
        halt();
        awaitDeliveries();
        awaitAsyncSends();
        closed = true;
        reservation.release();
        browsers.forEach(Client.Browser::release);
        for (JmsProducer producer : producers) {
            producer.abort();
        }
        AsyncSends sends = asyncSends;
        if (sends != null) {
            sends.close();
        }
        try {
            JmsErrors.run(settlement::close);
        } finally {
            // Consumers go last, or the heir to an exclusive queue or a group would overtake what was given back.
            for (JmsConsumer consumer : consumers) {
                consumer.close();
            }
            connection.forget(this);
        }
    }

    TransactedSettlement endingTransaction(String action) throws JMSException {
        checkOpen();
        if (asyncSends != null) {
            refuseFromCompletionListener(action + " its own session");
        }
        if (settlement instanceof XaSettlement) {
            throw new TransactionInProgressException(
                    "Cannot " + action + " an XA session; its transaction manager does");
        }
        if (!(settlement instanceof TransactedSettlement transacted)) {
            throw new IllegalStateException("Cannot " + action + " a session that is not transacted");
        }
        awaitAsyncSends();
        return transacted;
    }
}
