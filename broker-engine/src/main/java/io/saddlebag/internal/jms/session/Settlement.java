package io.saddlebag.internal.jms.session;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.client.jms.EarlierCommits;
import io.saddlebag.internal.jms.message.Receipt;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.time.Faults;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a session's mode means: when its deliveries and sends take effect. Deliveries are kept here rather than by their
 * consumers, so they can be settled after a consumer has closed. Thread-safe.
 */
abstract class Settlement {
    final SessionCore session;
    final Client client;

    Settlement(SessionCore session) {
        this.session = session;
        this.client = session.client();
    }

    static Settlement of(int mode, SessionCore session) {
        return switch (mode) {
            case Session.SESSION_TRANSACTED -> new TransactedSettlement(session);
            case Session.CLIENT_ACKNOWLEDGE -> new BatchSettlement(session);
            case BrokerSession.INDIVIDUAL_ACKNOWLEDGE -> new IndividualSettlement(session);
            case XaSettlement.MODE -> new XaSettlement(session);
            default -> new AutomaticSettlement(session);
        };
    }

    static void checkMode(int mode) throws JMSException {
        if (mode < Session.SESSION_TRANSACTED || mode > BrokerSession.INDIVIDUAL_ACKNOWLEDGE) {
            throw new JMSException("The session mode is " + mode + "; it must be SESSION_TRANSACTED (0),"
                    + " AUTO_ACKNOWLEDGE (1), CLIENT_ACKNOWLEDGE (2), DUPS_OK_ACKNOWLEDGE (3), or 4 for individual"
                    + " acknowledgement");
        }
    }

    /** The application is about to get this delivery. */
    abstract Receipt track(Delivery delivery);

    /** A receive is returning it, or its listener has returned. */
    void handedOver(Delivery delivery) {}

    /** A fault kept it from the application, which therefore cannot settle it. */
    final void notHandedOver(Delivery delivery) {
        Faults.repeat("give a message back", () -> {
            untrack(delivery);
            client.release(List.of(delivery), false);
        });
    }

    /** Keeps a delivery that goes back unseen from being settled together with others. */
    void untrack(Delivery delivery) {}

    /** Its body was not of the type that {@code receiveBody} asked for. */
    void bodyRefused(Delivery delivery) {}

    void listenerThrew(Delivery delivery, Receipt receipt, Throwable cause) {}

    /** Has all that is unacknowledged retried. A listener that calls this passes the delivery that it is handling. */
    abstract void recover(@Nullable Delivery inListener) throws JMSException;

    /** Gives back all that is unacknowledged, counted as delivered if the application has seen it. */
    final void releaseAll(boolean seen) {
        List<Delivery> deliveries = abandon();
        if (!deliveries.isEmpty()) {
            client.release(deliveries, seen);
        }
    }

    /** Gives back all that is unacknowledged, to come again as redelivered with no retry spent. */
    final void excuse() {
        List<Delivery> deliveries = abandon();
        try {
            Transaction undone = client.begin();
            deliveries.forEach(undone::acknowledge);
            undone.discardAndRelease();
        } catch (BrokerException ended) {
            client.release(deliveries, true);
        }
    }

    boolean hasUnsettled() {
        return false;
    }

    /** Drops what is uncommitted, and leaves the unacknowledged deliveries to the caller. */
    List<Delivery> abandon() {
        return List.of();
    }

    void close() {
        releaseAll(true);
    }

    void send(ClientProducer producer, Envelope message) throws JMSException {
        EarlierCommits.await();
        producer.send(message);
    }

    CompletableFuture<Void> sendAsync(ClientProducer producer, Envelope message) throws JMSException {
        EarlierCommits.await();
        return producer.sendAsync(message);
    }
}
