package io.saddlebag.internal.camel.connection;

import static java.util.Objects.requireNonNull;

import io.saddlebag.config.Address;
import io.saddlebag.internal.camel.options.Callback;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.client.jms.BrokerSession;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A session and its producer. One thread at a time may use it, and any thread may close it. */
public final class ProducerSession implements AutoCloseable {
    private static final int NOT_SENDING = -1;
    private static final int ABORTED = -2;

    private final OpenConnection openConnection;
    private final Session session;
    private final boolean ownsSession;
    private final AtomicBoolean taken = new AtomicBoolean(true);
    /** How often {@link #abortIfHeld} has seen the current send, or one of the two constants. */
    private final AtomicInteger sightings = new AtomicInteger(NOT_SENDING);
    /** Published by the write to {@link #sightings} that starts a send. */
    private @Nullable Thread sender;

    /** Published as {@link #sender} is. */
    private @Nullable String routeId;

    /** Whether what {@link #sightings} counts is the end of a transaction. Published as {@link #sender} is. */
    private boolean ending;

    private volatile @Nullable MessageProducer producer;
    private long deliveryDelay;

    ProducerSession(OpenConnection openConnection, Session session, boolean ownsSession) {
        this.openConnection = openConnection;
        this.session = session;
        this.ownsSession = ownsSession;
    }

    public OpenConnection openConnection() {
        return openConnection;
    }

    public Session session() {
        return session;
    }

    public Destination destination(Address address) throws JMSException {
        if (address.isTemporary() && address.name().startsWith("ID:")) {
            // The provider gave this name, as in a JMSReplyTo, so the destination exists already.
            return address.isQueue() ? session.createQueue(address.name()) : session.createTopic(address.name());
        }
        return openConnection.destination(session, address);
    }

    /** Asks the endpoint's {@code destinationResolver}, if it has one. */
    public Destination destination(Address address, @Nullable Callback resolver) throws JMSException {
        return resolver == null || address.isTemporary()
                ? destination(address)
                : resolver.ask(Destination.class, session, address.name(), address.isTopic());
    }

    boolean tryTake() {
        return !taken.get() && taken.compareAndSet(false, true);
    }

    void putBack() {
        taken.setRelease(false);
    }

    /** Says which route the next send is for. */
    public void sendFor(@Nullable String route) {
        routeId = route;
    }

    Optional<PendingCall> sendUnderWay() {
        return sightings.get() < 0 || ending
                ? Optional.empty()
                : Optional.of(new PendingCall(requireNonNull(sender), routeId));
    }

    public void send(OutgoingMessage outgoing) throws JMSException {
        openConnection.awaitConsumers();
        Qos qos = outgoing.qos();
        MessageProducer ready = producerWith(qos.deliveryDelay());
        int mode = qos.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
        sender = Thread.currentThread();
        ending = false;
        sightings.setRelease(0);
        try {
            ready.send(outgoing.destination(), outgoing.message(), mode, qos.priority(), qos.timeToLive());
        } catch (JMSException | RuntimeException e) {
            if (sightings.get() == ABORTED) {
                openConnection.sendAborted(new PendingCall(Thread.currentThread(), routeId));
            }
            throw e;
        } finally {
            if (sightings.getAndSet(NOT_SENDING) == ABORTED) {
                awaitAbort();
            }
            routeId = null;
        }
    }

    /** Prepares the transaction under the id, or with none commits it. On a standby, that may wait for a held send. */
    public void end(@Nullable TransactionId id, @Nullable String decider) throws JMSException {
        ending = true;
        sightings.setRelease(0);
        try {
            if (id == null) {
                session.commit();
            } else {
                ((BrokerSession) session).prepare(id, decider);
            }
        } finally {
            if (sightings.getAndSet(NOT_SENDING) == ABORTED) {
                awaitAbort();
            }
        }
    }

    /** Fails the sends that have returned on a standby, and that the owner holds. Commits that have all theirs go on. */
    synchronized void failHeldSends() {
        MessageProducer last = producer;
        if (last != null && session instanceof BrokerSession) {
            producer = null;
            OpenConnection.closeQuietly(last);
        }
    }

    private MessageProducer producerWith(long delay) throws JMSException {
        MessageProducer ready = producer;
        if (ready == null) {
            ready = session.createProducer(null);
            producer = ready;
            deliveryDelay = 0;
        }
        if (delay != deliveryDelay) {
            try {
                ready.setDeliveryDelay(delay);
            } catch (UnsupportedOperationException e) {
                throw new IllegalArgumentException("deliveryDelay is set, but this provider has no delivery delay", e);
            }
            deliveryDelay = delay;
        }
        return ready;
    }

    /** Gives up a send or a commit that more than {@code patience} calls in a row have found unfinished. */
    synchronized void abortIfHeld(int patience) {
        if (sightings.updateAndGet(seen -> seen < 0 ? seen : seen < patience ? seen + 1 : ABORTED) != ABORTED) {
            return;
        }
        if (ending) {
            failHeldSends();
        } else {
            requireNonNull(sender).interrupt();
        }
    }

    /** The lock makes sure that the abort is over, so that it cannot hit what the thread does next. */
    private synchronized void awaitAbort() {
        if (!ending) {
            Thread.interrupted();
        }
    }

    @Override
    public void close() {
        openConnection.forget(this);
        AutoCloseable owned = ownsSession ? session : producer;
        if (owned != null) {
            OpenConnection.closeQuietly(owned);
        }
    }
}
