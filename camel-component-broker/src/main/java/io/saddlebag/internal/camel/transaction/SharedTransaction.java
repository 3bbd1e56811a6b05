package io.saddlebag.internal.camel.transaction;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.internal.camel.connection.ManagedConnection;
import io.saddlebag.internal.camel.connection.OutgoingMessage;
import io.saddlebag.internal.camel.connection.ProducerSession;
import io.saddlebag.internal.camel.marker.Markers;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.PreparedTransactions;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.client.jms.SettleableMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One local transaction that sends and polls can join from any thread. {@link TransactionScope} says which do. */
public final class SharedTransaction implements JoinedTransaction {
    private enum State {
        OPEN,
        /** Its database is committing, or its own commit is pending. */
        PREPARED,
        COMMITTED,
        ABANDONED
    }

    private final ManagedConnection connection;
    /** Its session is used under this object's lock until the transaction ends. */
    private final ProducerSession producerSession;

    @GuardedBy("this")
    private State state = State.OPEN;

    @GuardedBy("this")
    private @Nullable List<OutgoingMessage> deferred;

    @GuardedBy("this")
    private @Nullable List<OutgoingMessage> remembered;

    /** Messages from other sessions, for the commit to acknowledge. */
    @GuardedBy("this")
    private @Nullable List<SettleableMessage> polled;

    /** Completes normally if the exchange's work was committed. */
    private final CompletableFuture<@Nullable Void> outcome = new CompletableFuture<>();

    private final JoinedBlocks joinedBlocks = new JoinedBlocks();

    @GuardedBy("this")
    private boolean endsBeforeExchange;

    @GuardedBy("this")
    private boolean hasPolled;

    @GuardedBy("this")
    private boolean hasSent;

    @GuardedBy("this")
    private boolean wasPrepared;

    @GuardedBy("this")
    private @Nullable PendingCommit pendingCommit;

    private volatile @Nullable Markers markers;
    private volatile @Nullable Thread setAsideBy;

    public SharedTransaction(ManagedConnection connection, ProducerSession producerSession) {
        this.connection = connection;
        this.producerSession = producerSession;
    }

    static SharedTransaction ofBlock(ManagedConnection connection, ProducerSession producerSession) {
        SharedTransaction transaction = new SharedTransaction(connection, producerSession);
        synchronized (transaction) {
            transaction.endsBeforeExchange = true;
        }
        return transaction;
    }

    /** If so, a poll cannot wait for its exchange's outcome before it enlists. */
    public synchronized boolean endsBeforeExchange() {
        return endsBeforeExchange;
    }

    synchronized boolean hasPolled() {
        return hasPolled;
    }

    /** If so, its session no longer has a say in how it ends. */
    public synchronized boolean wasPrepared() {
        return wasPrepared;
    }

    synchronized boolean hasOnlySent() {
        return hasSent && !hasPolled;
    }

    synchronized boolean isEmpty() {
        return !hasSent && !hasPolled;
    }

    ManagedConnection connection() {
        return connection;
    }

    void decideBy(Markers deciding) {
        markers = deciding;
    }

    /** Those of the consumer's {@code transactionDataSource}. */
    @Nullable
    Markers markers() {
        return markers;
    }

    /** Says whether the calling thread has left the database transaction that this follows. */
    void setAside(boolean aside) {
        setAsideBy = aside ? Thread.currentThread() : null;
    }

    boolean isSetAside() {
        return setAsideBy == Thread.currentThread();
    }

    JoinedBlocks joinedBlocks() {
        return joinedBlocks;
    }

    /** Lets Spring's JMS classes on the calling thread work in this transaction. */
    SpringSessions.@Nullable Binding bindToThread() {
        return SpringSessions.bind(connection.factory(), producerSession.session());
    }

    boolean hasOutcome() {
        return outcome.isDone();
    }

    boolean accepts(ManagedConnection sender) {
        return sender.mayJoin(connection);
    }

    /** Keeps sends back until the commit, so that {@link #undoWork} can undo them and still commit the receive. */
    public synchronized void deferSends() {
        deferred = new ArrayList<>();
    }

    /** Keeps later sends back, so that {@link #rollbackTo} can undo them. */
    synchronized int savepoint() {
        if (deferred == null) {
            deferred = new ArrayList<>();
        }
        return deferred.size();
    }

    synchronized void rollbackTo(int savepoint) {
        while (deferred != null && deferred.size() > savepoint) {
            deferred.remove(deferred.size() - 1);
            if (remembered != null) {
                remembered.remove(remembered.size() - 1);
            }
        }
    }

    /** Keeps what is sent from now on, for {@link #sent}. */
    synchronized void rememberSends() {
        remembered = new ArrayList<>();
    }

    synchronized List<OutgoingMessage> sent() {
        return remembered == null ? List.of() : List.copyOf(remembered);
    }

    /** Drops the deferred sends, and has the polled messages retried. */
    public synchronized void undoWork(Throwable cause) {
        if (deferred != null) {
            deferred.clear();
            joinedBlocks.forgetFailure();
        }
        outcome.completeExceptionally(cause);
    }

    /**
     * Sends in the transaction. A branch that outlives its exchange, such as a wire tap, sends on its own after a commit
     * and fails after a rollback.
     */
    @Override
    public Message send(OutgoingMessage.Composer composer) throws JMSException {
        synchronized (this) {
            awaitCommit();
            awaitDatabase();
            if (state == State.ABANDONED) {
                throw new TransactionRolledBackException("The transaction of this exchange was rolled back");
            }
            if (state == State.OPEN) {
                OutgoingMessage outgoing = composer.compose(producerSession);
                if (deferred == null) {
                    producerSession.send(outgoing);
                } else {
                    deferred.add(outgoing);
                }
                if (remembered != null) {
                    remembered.add(outgoing);
                }
                hasSent = true;
                return outgoing.message();
            }
        }
        return connection.openConnection().send(composer);
    }

    @GuardedBy("this")
    private void awaitDatabase() throws JMSException {
        try {
            while (state == State.PREPARED) {
                if (isSetAside()) {
                    throw new jakarta.jms.IllegalStateException("The transaction of this exchange is committing");
                }
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JMSException("Interrupted while the transaction of this exchange was committing");
        }
    }

    /** Sends in the open transaction, ahead of any deferred sends. */
    public synchronized void sendNow(OutgoingMessage.Composer composer) throws JMSException {
        producerSession.send(composer.compose(producerSession));
    }

    /**
     * Makes a polled message share the transaction's fate. One from the same broker is acknowledged in the commit itself.
     *
     * @param settle is told when the transaction has ended: null after a commit, else why there was none
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows the settlement.
    public synchronized void enlist(ManagedConnection source, Message message, Consumer<@Nullable Throwable> settle) {
        hasPolled = true;
        if (state == State.OPEN && connection.provider().settlesSingly() && accepts(source)) {
            if (polled == null) {
                polled = new ArrayList<>();
            }
            polled.add((SettleableMessage) message);
        }
        outcome.whenComplete((committed, failure) -> settle.accept(failure));
    }

    /** Does nothing if the transaction has ended. If this throws, the transaction is abandoned. */
    public void commit() throws JMSException {
        end(null, null);
    }

    /**
     * Commits after an earlier commit, without waiting for either; {@link #awaitCommit} must follow. Does nothing and
     * returns null if more than its session's own work depends on it. If this throws, the caller abandons it.
     */
    public @Nullable PendingCommit commitAfter(@Nullable PendingCommit earlier) throws JMSException {
        joinedBlocks.awaitSuccess();
        synchronized (this) {
            if (state != State.OPEN || hasPolled || deferred != null) {
                return null;
            }
            pendingCommit = ((BrokerSession) producerSession.session()).commitAfter(earlier);
            state = State.PREPARED;
            return pendingCommit;
        }
    }

    /** Takes on the outcome of its pending commit, if it has one. */
    public synchronized void awaitCommit() {
        PendingCommit commit = pendingCommit;
        if (commit != null) {
            pendingCommit = null;
            endPrepared(Overlap.failureOf(commit.outcome()));
        }
    }

    /** Null if the provider cannot prepare, or the transaction has ended. */
    synchronized @Nullable PreparedTransactions prepared() {
        return state == State.OPEN && producerSession.session() instanceof BrokerSession ours ? ours.prepared() : null;
    }

    /** If this throws, the transaction is abandoned. If not, {@link #endPrepared} must follow. */
    void prepare(TransactionId id, @Nullable String decider) throws JMSException {
        end(id, decider);
    }

    /** @param failure null if the database is known to have committed */
    synchronized void endPrepared(@Nullable Throwable failure) {
        state = failure == null ? State.COMMITTED : State.ABANDONED;
        notifyAll();
        if (failure == null) {
            outcome.complete(null);
        } else {
            outcome.completeExceptionally(failure);
        }
    }

    /** Prepares under the id, or with none commits. */
    private void end(@Nullable TransactionId id, @Nullable String decider) throws JMSException {
        try {
            // Outside the lock, which their sends need.
            joinedBlocks.awaitSuccess();
        } catch (TransactionRolledBackException e) {
            abandon(e);
            throw e;
        }
        endNow(id, decider);
    }

    private synchronized void endNow(@Nullable TransactionId id, @Nullable String decider) throws JMSException {
        if (state != State.OPEN) {
            return;
        }
        state = State.ABANDONED;
        try {
            if (deferred != null) {
                for (OutgoingMessage outgoing : deferred) {
                    producerSession.send(outgoing);
                }
            }
            if (polled != null) {
                for (SettleableMessage message : polled) {
                    message.moveTo((BrokerSession) producerSession.session());
                }
            }
            producerSession.end(id, decider);
            if (id != null) {
                state = State.PREPARED;
                wasPrepared = true;
                return;
            }
        } catch (JMSException | RuntimeException | Error e) {
            outcome.completeExceptionally(e);
            throw e;
        }
        state = State.COMMITTED;
        outcome.complete(null);
    }

    /** Refuses further sends. The session's owner then rolls it back or closes it. */
    public synchronized void abandon(Throwable cause) {
        joinedBlocks.refuseMore();
        if (state == State.OPEN) {
            state = State.ABANDONED;
            outcome.completeExceptionally(cause);
        }
    }
}
