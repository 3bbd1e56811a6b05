package io.saddlebag.internal.camel.consumer;

import static java.util.Objects.requireNonNull;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.camel.connection.ConnectedEndpoint;
import io.saddlebag.internal.camel.connection.ConsumerSession;
import io.saddlebag.internal.camel.connection.ManagedConnection;
import io.saddlebag.internal.camel.connection.OutgoingMessage;
import io.saddlebag.internal.camel.mapping.MessageMapper;
import io.saddlebag.internal.camel.options.BrokerConfiguration;
import io.saddlebag.internal.camel.reply.Responder;
import io.saddlebag.internal.camel.transaction.DatabaseTransactions;
import io.saddlebag.internal.camel.transaction.Overlap;
import io.saddlebag.internal.camel.transaction.SharedTransaction;
import io.saddlebag.internal.camel.transaction.TransactionScope;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.jms.JmsErrors;
import io.saddlebag.internal.client.jms.SettleableMessage;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.Processor;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One message's way through a route: makes its exchange, sends the reply, and settles it by the outcome. If it is transacted,
 * the thread that makes this also finishes it.
 */
final class RouteRun implements PendingExchanges.Rest {
    private static final Logger LOG = LoggerFactory.getLogger(RouteRunner.class);

    /** What the runs of one consumer have in common. */
    record Shared(
            BrokerConsumer consumer,
            ConnectedEndpoint endpoint,
            ManagedConnection connection,
            MessageMapper mapper,
            Responder responder,
            FailureReports reports,
            OverlapRules overlapRules,
            boolean transacted,
            boolean acknowledgesOnDisk) {}

    private final Shared shared;
    private final BrokerConsumer consumer;
    private final ManagedConnection connection;
    private final BrokerConfiguration options;
    private final ConsumerSession consumerSession;
    private final Message message;
    final Exchange exchange;
    private final @Nullable SharedTransaction transaction;
    private final @Nullable TransactionScope scope;
    private final DatabaseTransactions.@Nullable Begun database;
    private final int abortMark;
    private Responder.@Nullable Request request;
    /** That of a request is ended here, after the reply, since ending it frees what the body may be read from. */
    private @Nullable UnitOfWork work;

    /** These two are set from {@link #overlap} until it is finished or is itself pending. */
    private @Nullable PendingExchanges earlier;

    private @Nullable Overlap overlap;

    private @Nullable RouteWithLastSend withLastSend;

    private boolean cutShort;
    /** Whether the route failed, and the caller is told so in place of a retry. */
    private boolean undone;

    RouteRun(
            Shared shared,
            ConsumerSession consumerSession,
            Message message,
            DatabaseTransactions.@Nullable Begun database) {
        this.shared = shared;
        this.consumer = shared.consumer();
        this.connection = shared.connection();
        this.options = shared.endpoint().getConfiguration();
        this.exchange = consumer.createExchange(false);
        this.abortMark = consumer.abortedSends().mark();
        this.database = database;
        this.consumerSession = consumerSession;
        this.message = message;
        this.transaction =
                shared.transacted() ? new SharedTransaction(connection, consumerSession.producerSession()) : null;
        this.scope = transaction != null ? TransactionScope.enter(transaction, exchange) : null;
    }

    void overlap(PendingExchanges pending) {
        if (transaction == null) {
            withLastSend = new RouteWithLastSend(
                    consumer.getAsyncProcessor(),
                    shared.overlapRules().lastSteps(),
                    exchange,
                    connection,
                    pending,
                    this::mayWait);
        }
        earlier = pending;
        overlap = Overlap.enter(
                exchange,
                transaction != null ? transaction : requireNonNull(withLastSend),
                pending.newest(),
                pending::await);
    }

    /** What the exchange failed with, or null if it succeeded. */
    static @Nullable Exception failureOf(Exchange exchange) {
        Exception failure = exchange.getException();
        if (failure != null) {
            return failure;
        }
        return exchange.isRollbackOnly() ? new RollbackExchangeException(exchange) : null;
    }

    /** Returns once the message is settled, or the exchange is pending. */
    void process(Processor route) {
        try {
            joinDatabase();
            if (readMessage()) {
                (withLastSend != null ? withLastSend : route).process(exchange);
            }
        } catch (Exception | Error e) {
            exchange.setException(e);
        }
        if (!waitForLastSend()) {
            finish();
        }
    }

    /** Whether it may become one of the pending exchanges. */
    private boolean mayWait() {
        cutShort |= consumer.abortedSends().mayHaveHit(abortMark);
        return earlier != null
                && !requireNonNull(overlap).usedDatabase()
                && !isShuttingDown()
                && consumerSession.isUsable()
                && earlier.isWorthJoining();
    }

    /** Returns whether the route has stopped at its last send, and is now pending. */
    private boolean waitForLastSend() {
        PendingCommit commit = withLastSend == null ? null : withLastSend.awaited();
        if (commit == null) {
            return false;
        }
        requireNonNull(overlap).leave();
        // Not left to this thread, which the next exchange may keep for long.
        requireNonNull(earlier).add(commit, commit.outcome().thenRun(((SettleableMessage) message)::done), this);
        earlier = null;
        overlap = null;
        return true;
    }

    /** Returns whether it is now pending. */
    private boolean waitForCommit() throws JMSException {
        PendingExchanges pending = earlier;
        PendingCommit commit =
                pending != null && transaction != null && mayWait() ? transaction.commitAfter(pending.newest()) : null;
        if (commit != null) {
            requireNonNull(pending).add(commit, commit.outcome(), this);
        }
        return commit != null;
    }

    @Override
    public void finish(@Nullable BrokerException failure) {
        if (withLastSend != null) {
            withLastSend.resume(failure == null);
            finish();
            return;
        }
        requireNonNull(transaction).awaitCommit();
        if (failure != null) {
            report(JmsErrors.rolledBack(failure));
        }
        release();
    }

    @Override
    public void cancel() {
        if (withLastSend != null) {
            withLastSend.cancel();
        } else {
            requireNonNull(transaction).awaitCommit();
        }
        release();
    }

    private void joinDatabase() throws JMSException {
        if (database != null) {
            // Camel keeps a transacted exchange on its thread, to which Spring ties the transaction.
            exchange.getExchangeExtension().setTransacted(true);
            database.decide(requireNonNull(transaction));
        }
    }

    /** Returns whether the route is to see the exchange. */
    boolean readMessage() {
        try {
            request = shared.responder().requestIn(message);
            if (request != null) {
                exchange.setPattern(ExchangePattern.InOut);
                if (transaction != null && options.isTransferException()) {
                    transaction.deferSends();
                }
            }
            shared.mapper().read(message, consumerSession.producerSession().session(), exchange);
            if (request != null) {
                work = PluginHelper.getUnitOfWorkFactory(exchange.getContext()).createUnitOfWork(exchange);
                exchange.getExchangeExtension().setUnitOfWork(work);
            }
            return true;
        } catch (JMSException | RuntimeException e) {
            exchange.setException(e);
            exchange.setProperty(ExchangePropertyKey.ERRORHANDLER_BRIDGE, true);
            exchange.getExchangeExtension().setRedeliveryExhausted(true);
            String poison = options.getEagerPoisonBody();
            if (options.isEagerLoadingOfProperties() && !poison.equals("false")) {
                exchange.getMessage()
                        .setBody(exchange.getContext()
                                .resolveLanguage("simple")
                                .createExpression(poison)
                                .evaluate(exchange, String.class));
            }
            return shared.endpoint().isBridgeErrorHandler() || options.isEagerLoadingOfProperties();
        }
    }

    void finish() {
        boolean pending = false;
        try {
            Throwable failure = conclude();
            try {
                pending = failure == null && waitForCommit();
            } catch (JMSException | RuntimeException e) {
                failure = e;
            }
            if (pending || !finishEarlier()) {
                return;
            }
            if (failure == null) {
                failure = acknowledge();
            }
            if (failure != null) {
                refuse(failure);
            }
        } finally {
            if (!pending) {
                release();
            }
        }
    }

    /** Returns false if one of them failed, so that this message has gone back with theirs. */
    private boolean finishEarlier() {
        if (earlier == null) {
            return true;
        }
        BrokerException failure = earlier.awaitOutcomes();
        if (failure != null && transaction != null) {
            transaction.abandon(failure);
        }
        return earlier.finishAll();
    }

    private void release() {
        consumer.releaseExchange(exchange, false);
        consumer.updateFinalBacklog();
    }

    /** Does what is left of the exchange's work, and returns the failure that its message is settled by. */
    private @Nullable Throwable conclude() {
        try {
            cutShort |= consumer.abortedSends().mayHaveHit(abortMark);
            if (cutShort && exchange.getException() == null) {
                exchange.setException(new JMSException("The shutdown gave up a send that flow control held"));
            }
            if (scope != null && scope.isRollbackOnly()) {
                exchange.setRollbackOnly(true);
            }
            Throwable failure = request == null ? failureOf(exchange) : answer(request);
            if (work != null) {
                complete(work, failure);
            }
            return database == null ? failure : end(database, failure);
        } finally {
            if (scope != null) {
                scope.leaveThread();
            }
            if (overlap != null) {
                overlap.leave();
            }
        }
    }

    /** Its commit also decides the broker's transaction. */
    private @Nullable Throwable end(DatabaseTransactions.Begun ending, @Nullable Throwable failure) {
        try (ending) {
            if (failure == null && !undone) {
                ending.commit();
            }
            return failure;
        } catch (RuntimeException | Error e) {
            return failure != null ? failure : e;
        }
    }

    /** Runs the exchange's on-completions. */
    private void complete(UnitOfWork ending, @Nullable Throwable failure) {
        if (failure != null && !exchange.isFailed() && !exchange.isRollbackOnly()) {
            exchange.setException(failure);
        }
        UnitOfWorkHelper.doneUow(ending, exchange);
    }

    /** Returns the failure that is left once the caller has had its reply, if it gets one. */
    private @Nullable Throwable answer(Responder.Request to) {
        Throwable failure = failureOf(exchange);
        if (failure == null && exchange.getPattern().isOutCapable()) {
            failure = reply(shared.responder().result(to, exchange));
        }
        boolean leftForLater = isShuttingDown() && !consumer.isDeferred();
        if (failure == null || !options.isTransferException() || exchange.isRollbackOnly() || leftForLater) {
            return failure;
        }
        if (transaction != null) {
            transaction.undoWork(failure);
            undone = true;
        }
        return reply(shared.responder().failure(to, exchange, failure)) == null ? null : failure;
    }

    private @Nullable Throwable reply(OutgoingMessage.Composer composer) {
        try {
            if (transaction != null) {
                transaction.sendNow(composer);
            } else {
                connection.openConnection().send(composer);
            }
            return null;
        } catch (InvalidDestinationException e) {
            // Doing the work again would not bring the caller back.
            LOG.warn("Route {} dropped a reply, as its destination is gone: {}", consumer.routeId(), e.getMessage());
            return null;
        } catch (JMSException | RuntimeException e) {
            return e;
        }
    }

    private @Nullable Throwable acknowledge() {
        try {
            if (transaction != null) {
                transaction.commit();
            }
            // After a database's commit, this sends what a JmsTemplate has put in the session since the prepare.
            if (transaction == null || database != null) {
                consumerSession.succeed(message, shared.acknowledgesOnDisk());
            }
            return null;
        } catch (JMSException | RuntimeException e) {
            return e;
        }
    }

    private void refuse(Throwable failure) {
        if (transaction != null) {
            transaction.abandon(failure);
        }
        report(failure);
        if (isShuttingDown() && consumerSession.keepsMessages()) {
            consumer.takeNoMoreIfStopping();
            consumerSession.giveBack(message);
            return;
        }
        try {
            String routeId =
                    exchange.getProperty(ExchangePropertyKey.FAILURE_ROUTE_ID, consumer.routeId(), String.class);
            if (consumer.isFinishingBacklog()) {
                // Retries would use up the stop's time, and the messages behind this one would end with the
                // subscription.
                consumerSession.reject(message, failure, routeId);
            } else {
                consumerSession.fail(message, failure, routeId);
            }
        } catch (JMSException | RuntimeException e) {
            LOG.debug("Could not roll back; closing the session returns the message", e);
            consumerSession.close();
        }
    }

    private boolean isShuttingDown() {
        return cutShort || consumer.isShuttingDown() || connection.isDraining();
    }

    private void report(Throwable failure) {
        shared.reports().report(exchange, failure, transaction != null && transaction.wasPrepared());
    }
}
