package io.saddlebag.internal.camel.consumer;

import io.saddlebag.internal.camel.connection.ConnectedEndpoint;
import io.saddlebag.internal.camel.connection.ConsumerSession;
import io.saddlebag.internal.camel.connection.ManagedConnection;
import io.saddlebag.internal.camel.mapping.MessageMapper;
import io.saddlebag.internal.camel.options.BrokerConfiguration;
import io.saddlebag.internal.camel.reply.Responder;
import io.saddlebag.internal.camel.transaction.DatabaseTransactions;
import io.saddlebag.internal.camel.transaction.SpringTransactions;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/** Starts a {@link RouteRun} for each message of a consumer, in the way that its options ask for. Thread-safe. */
final class RouteRunner {
    private final BrokerConsumer consumer;
    private final ManagedConnection connection;
    private final RouteRun.Shared shared;
    private final Processor route;
    private final OverlapRules overlapRules;
    private final @Nullable DatabaseTransactions databaseTransactions;

    RouteRunner(BrokerConsumer consumer, ConnectedEndpoint endpoint, ManagedConnection connection) {
        this.consumer = consumer;
        this.connection = connection;
        BrokerConfiguration options = endpoint.getConfiguration();
        this.overlapRules = new OverlapRules(consumer, connection, options);
        this.route = SpringTransactions.surround(consumer.getProcessor(), connection, options);
        this.databaseTransactions = SpringTransactions.decides(connection, options)
                ? new DatabaseTransactions(endpoint.getCamelContext().getRegistry(), connection, options)
                : null;
        MessageMapper mapper = new MessageMapper(options);
        this.shared = new RouteRun.Shared(
                consumer,
                endpoint,
                connection,
                mapper,
                new Responder(options, mapper, endpoint.address(), connection),
                new FailureReports(consumer, endpoint),
                overlapRules,
                options.consumesInTransaction(),
                options.acknowledgesOnDisk());
    }

    int maxPending() {
        return overlapRules.maxPending();
    }

    /** Returns once the message is settled, or its exchange has joined those that are pending. */
    void runOverlapping(PendingExchanges pending, Message message) throws JMSException, InterruptedException {
        if (overlapRules.goesAlone(message)) {
            if (pending.awaitOutcomes() == null) {
                pending.finishAll();
                run(pending.session(), message);
            } else {
                pending.finishAllAndRelease(message);
            }
            return;
        }
        RouteRun run = new RouteRun(shared, pending.session(), message, null);
        run.overlap(pending);
        run.process(route);
    }

    /** Returns once the message is settled. */
    void run(ConsumerSession consumerSession, Message message) throws InterruptedException {
        if (databaseTransactions == null) {
            new RouteRun(shared, consumerSession, message, null).process(route);
            return;
        }
        try (DatabaseTransactions.Begun database = databaseTransactions.begin(
                () -> consumer.isShuttingDown() || connection.isDraining() || !consumerSession.isUsable())) {
            if (database == null) {
                consumer.takeNoMoreIfStopping();
                consumerSession.releaseUnseen(message);
            } else {
                new RouteRun(shared, consumerSession, message, database).process(route);
            }
        }
    }

    /** Returns when the route lets go of the thread, and tells {@code settled} later. */
    void runAsync(ConsumerSession consumerSession, Message message, Runnable settled) {
        RouteRun run = new RouteRun(shared, consumerSession, message, null);
        AtomicBoolean finished = new AtomicBoolean();
        AsyncCallback finish = sameThread -> {
            if (finished.compareAndSet(false, true)) {
                try {
                    run.finish();
                } finally {
                    settled.run();
                }
            }
        };
        try {
            if (run.readMessage()) {
                consumer.getAsyncProcessor().process(run.exchange, finish);
                return;
            }
        } catch (RuntimeException | Error e) {
            run.exchange.setException(e);
        }
        finish.done(true);
    }
}
