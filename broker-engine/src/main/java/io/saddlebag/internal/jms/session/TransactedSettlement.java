package io.saddlebag.internal.jms.session;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.client.jms.EarlierCommits;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.message.Envelope;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** {@code SESSION_TRANSACTED}: deliveries and sends take effect together at the commit. */
class TransactedSettlement extends BatchSettlement {
    /** Makes a close on another thread wait for the send or commit that is under way. */
    private final ReentrantLock inUse = new ReentrantLock();

    @GuardedBy("inUse")
    private @Nullable Transaction transaction;

    TransactedSettlement(SessionCore session) {
        super(session);
    }

    @Override
    public void acknowledge() throws JMSException {
        session.checkOpen();
    }

    @Override
    void recover(@Nullable Delivery inListener) throws JMSException {
        throw new IllegalStateException("A transacted session cannot recover(); use rollback()");
    }

    @Override
    void send(ClientProducer producer, Envelope message) throws JMSException {
        inUse.lock();
        try {
            current().send(producer, message);
        } finally {
            inUse.unlock();
        }
    }

    @Override
    CompletableFuture<Void> sendAsync(ClientProducer producer, Envelope message) throws JMSException {
        inUse.lock();
        try {
            return current().sendAsync(producer, message);
        } finally {
            inUse.unlock();
        }
    }

    void commit() throws JMSException {
        end(null, null);
    }

    void prepare(TransactionId id, @Nullable String decider) throws JMSException {
        end(id, decider);
    }

    /** Prepares under the id, or with none commits. */
    private void end(@Nullable TransactionId id, @Nullable String decider) throws JMSException {
        inUse.lock();
        try {
            checkMayEnd();
            if (id == null && transaction == null && !hasUnsettled()) {
                return;
            }
            awaitEarlierCommits();
            Transaction ending = takeTransaction();
            if (id == null) {
                ending.commit();
            } else {
                ending.prepare(id, decider);
            }
        } catch (BrokerException e) {
            throw JmsErrors.rolledBack(e);
        } finally {
            inUse.unlock();
        }
    }

    private void awaitEarlierCommits() {
        try {
            EarlierCommits.await();
        } catch (BrokerException e) {
            excuse();
            throw e;
        }
    }

    PendingCommit commitAfter(@Nullable PendingCommit earlier) throws JMSException {
        inUse.lock();
        try {
            checkMayEnd();
            return takeTransaction().commitAfter(earlier);
        } catch (BrokerException e) {
            throw JmsErrors.rolledBack(e);
        } finally {
            inUse.unlock();
        }
    }

    /** The transaction with its deliveries, for the caller to end. */
    @GuardedBy("inUse")
    private Transaction takeTransaction() {
        List<Delivery> deliveries = takeUnsettled();
        Transaction ending = transaction != null ? transaction : client.begin();
        transaction = null;
        for (Delivery delivery : deliveries) {
            ending.acknowledge(delivery);
        }
        return ending;
    }

    void checkMayEnd() throws JMSException {
        session.checkOpen();
    }

    boolean isEmpty() {
        inUse.lock();
        try {
            return transaction == null && !hasUnsettled();
        } finally {
            inUse.unlock();
        }
    }

    void rollback(Failure failure) {
        client.retry(abandon(), failure);
    }

    @Override
    List<Delivery> abandon() {
        discard();
        return super.abandon();
    }

    @GuardedBy("inUse")
    private Transaction current() throws JMSException {
        session.checkOpen();
        if (transaction == null) {
            transaction = client.begin();
        }
        return transaction;
    }

    private void discard() {
        inUse.lock();
        try {
            Transaction ending = transaction;
            transaction = null;
            if (ending != null) {
                ending.discard();
            }
        } finally {
            inUse.unlock();
        }
    }
}
