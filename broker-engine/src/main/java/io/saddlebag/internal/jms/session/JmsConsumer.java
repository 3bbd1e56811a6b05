package io.saddlebag.internal.jms.session;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.ClientConsumer;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.jms.BrokerMessageConsumer;
import io.saddlebag.internal.client.jms.EarlierCommits;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.jms.message.JmsDestination;
import io.saddlebag.internal.jms.message.JmsMessage;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Takes each message from the engine at the moment the application is ready for it; nothing is fetched ahead. */
public final class JmsConsumer implements BrokerMessageConsumer, QueueReceiver, TopicSubscriber {
    /** The timeout that does not wait. Zero is taken: it waits for ever. */
    public static final long NO_WAIT = -1;

    private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final SessionCore session;
    private final JmsDestination destination;
    private final ConsumerOptions options;
    private final ClientConsumer consumer;
    private final Wakeup receiveWakeup = new Wakeup();

    /** Held from taking a message until it is handed over, which is what a stop or a close waits for. */
    private final ReentrantLock delivering = new ReentrantLock();

    /** Null unless it has a listener. */
    private volatile @Nullable ListenerThread listenerThread;

    /** The thread that calls the listener, or that waits in a receive. */
    private volatile @Nullable Thread receivingThread;

    private volatile @Nullable MessageListener listener;
    private volatile boolean closed;

    /** Whether the engine was asked for a signal. Only the thread that polls uses it. */
    private boolean waiting;

    JmsConsumer(SessionCore session, JmsDestination destination, ConsumerOptions options) throws JMSException {
        this.session = session;
        this.destination = destination;
        this.options = options;
        this.consumer = JmsErrors.get(() -> session.client().createConsumer(options, this::wake));
    }

    @Override
    public @Nullable Message receive() throws JMSException {
        return receive(0);
    }

    @Override
    public @Nullable Message receive(long timeout) throws JMSException {
        return (Message) take(timeout, null);
    }

    @Override
    public @Nullable Message receiveNoWait() throws JMSException {
        return receive(NO_WAIT);
    }

    /** What {@code JMSConsumer.receiveBody} does. */
    public <T> @Nullable T receiveBody(Class<T> type, long timeout) throws JMSException {
        return type.cast(take(timeout, type));
    }

    /** Gives the next message, or its body if a type is asked for. */
    private @Nullable Object take(long timeout, @Nullable Class<?> bodyType) throws JMSException {
        checkOpen();
        if (listener != null) {
            throw new IllegalStateException("A consumer that has a message listener cannot also receive()");
        }
        try {
            EarlierCommits.await();
            Object taken = tryTake(false, bodyType);
            if (taken != null) {
                return taken;
            }
            if (timeout < 0) {
                return consumer.wasTurnedAway() ? takeLargeBody(bodyType) : null;
            }
            return await(timeout == 0 ? Wakeup.FOREVER : TimeUnit.MILLISECONDS.toNanos(timeout), bodyType);
        } catch (BrokerException e) {
            throw JmsErrors.translate(e);
        }
    }

    /** A null would say that the queue is empty, so this waits a moment for its turn, and then goes out of turn. */
    private @Nullable Object takeLargeBody(@Nullable Class<?> bodyType) throws JMSException {
        Object taken = await(TURN_NANOS, bodyType);
        if (taken != null) {
            return taken;
        }
        consumer.skipTurn();
        return tryTake(false, bodyType);
    }

    private @Nullable Object await(long nanos, @Nullable Class<?> bodyType) throws JMSException {
        long start = System.nanoTime();
        session.countWaitingReceive(1);
        try {
            receivingThread = Thread.currentThread();
            while (true) {
                receiveWakeup.clear();
                Object taken = tryTake(true, bodyType);
                if (taken != null) {
                    return taken;
                }
                if (closed || session.isHalted()) {
                    session.connection().checkNotLost();
                    return null;
                }
                long left = nanos == Wakeup.FOREVER ? nanos : nanos - (System.nanoTime() - start);
                if (left <= 0) {
                    return null;
                }
                if (Thread.currentThread().isInterrupted()) {
                    throw JmsErrors.causedBy(
                            new JMSException("Interrupted while waiting for a message"), new InterruptedException());
                }
                receiveWakeup.await(left);
            }
        } finally {
            session.countWaitingReceive(-1);
            if (listener == null) {
                receivingThread = null;
            }
            stopWaiting();
        }
    }

    private @Nullable Object tryTake(boolean wait, @Nullable Class<?> bodyType) throws JMSException {
        delivering.lock();
        try {
            Delivery delivery = poll(wait);
            if (delivery == null) {
                return null;
            }
            Settlement settlement = session.settlement();
            JmsMessage message;
            try {
                message = session.open(delivery, settlement.track(delivery));
            } catch (Throwable fault) {
                settlement.notHandedOver(delivery);
                throw fault;
            }
            Object taken = bodyType == null ? message : body(message, bodyType, delivery);
            settlement.handedOver(delivery);
            return taken;
        } finally {
            delivering.unlock();
        }
    }

    private Object body(JmsMessage message, Class<?> type, Delivery delivery) throws JMSException {
        Object body = null;
        try {
            body = message.getBody(type);
        } finally {
            if (body == null) {
                session.settlement().bodyRefused(delivery);
            }
        }
        if (body == null) {
            throw new MessageFormatException("The next message has no body; use receive() to take it");
        }
        return body;
    }

    /** Gives the listener one message if there is one. Only the session's listener thread calls it. */
    boolean dispatch(ListenerThread thread) {
        delivering.lock();
        try {
            MessageListener current = listener;
            if (current == null) {
                return false;
            }
            Delivery delivery = poll(true);
            if (delivery == null) {
                return false;
            }
            thread.deliver(current, delivery);
            return true;
        } finally {
            delivering.unlock();
            if (closed) {
                session.forget(this);
            }
        }
    }

    private @Nullable Delivery poll(boolean wait) {
        if (closed || !session.isDelivering()) {
            stopWaiting();
            return null;
        }
        Delivery delivery = consumer.poll(wait);
        waiting = wait && delivery == null;
        return delivery;
    }

    /** Leaves the next message to other consumers. Only the thread that polls calls it. */
    private void stopWaiting() {
        if (waiting) {
            waiting = false;
            consumer.stopWaiting();
        }
    }

    @Override
    public long size() {
        return consumer.size();
    }

    @Override
    public boolean hasBacklog() {
        return consumer.hasBacklog();
    }

    @Override
    public long dequeued() {
        return consumer.dequeued();
    }

    @Override
    public boolean isWaiting() {
        return consumer.isWaiting();
    }

    /** Returns whether a poll will follow. */
    boolean wake() {
        ListenerThread thread = listenerThread;
        if (thread != null) {
            return thread.wake(this) && session.isDelivering();
        }
        if (receivingThread == null) {
            return false;
        }
        receiveWakeup.raise();
        return session.isDelivering();
    }

    /** Whether its thread, if it has one, has nothing to take, is held by flow control or is the one that asks. */
    boolean isIdle(Set<Thread> held, Set<Thread> receiving) {
        Thread thread = session.isDelivering() ? receivingThread : null;
        if (thread == null) {
            return true;
        }
        receiving.add(thread);
        return isWaiting() || held.contains(thread) || thread.equals(Thread.currentThread());
    }

    void awaitDelivery() {
        delivering.lock();
        try {
            // Getting the lock was the wait.
        } finally {
            delivering.unlock();
        }
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        checkOpen();
        return listener;
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
        checkOpen();
        if (listener == null) {
            if (this.listener != null) {
                this.listener = null;
                receivingThread = null;
                listenerThread = null;
                session.stopListening(this);
                consumer.stopWaiting();
            }
        } else {
            ListenerThread thread = session.listenerThread();
            listenerThread = thread;
            receivingThread = thread;
            this.listener = listener;
            thread.add(this);
        }
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        checkOpen();
        return options.selector();
    }

    @Override
    public boolean getNoLocal() throws JMSException {
        checkOpen();
        return options.noLocal();
    }

    @Override
    public Queue getQueue() throws JMSException {
        checkOpen();
        return Domain.asQueue(destination);
    }

    @Override
    public Topic getTopic() throws JMSException {
        checkOpen();
        return Domain.asTopic(destination);
    }

    @Override
    public void halt() {
        endDeliveries();
        if (!session.settlement().hasUnsettled()) {
            close();
        }
    }

    private void endDeliveries() {
        closed = true;
        wake();
        awaitDelivery();
    }

    @Override
    public void close() {
        endDeliveries();
        consumer.close();
        // A listener that closes its own consumer is still running, and a stop must go on waiting for it.
        if (!delivering.isHeldByCurrentThread()) {
            session.forget(this);
        }
    }

    private void checkOpen() throws JMSException {
        session.checkOpen();
        if (closed) {
            throw new IllegalStateException("The consumer is closed");
        }
    }
}
