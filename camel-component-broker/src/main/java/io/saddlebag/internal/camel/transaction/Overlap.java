package io.saddlebag.internal.camel.transaction;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.camel.connection.ManagedConnection;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.jms.EarlierCommits;
import io.saddlebag.internal.client.jms.JmsErrors;
import jakarta.jms.JMSException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.SafeCopyProperty;
import org.jspecify.annotations.Nullable;

/**
 * An exchange whose consumer may have earlier ones waiting for the disk. Whatever it does that could overtake them waits
 * for them first. The consumer's thread enters and leaves it, and the exchange carries it to other threads.
 */
public final class Overlap implements SafeCopyProperty {
    private static final String KEY = "CamelBrokerOverlap";
    private static final ThreadLocal<@Nullable Overlap> ON_THREAD = new ThreadLocal<>();

    /** The transaction that is committed after the earlier ones in any case. Null once the thread has left. */
    private volatile @Nullable JoinedTransaction own;

    /** The outcome of the earlier ones. A copy that outlives the exchange waits for it too, but does not share a failure. */
    private final @Nullable CompletableFuture<Void> earlier;

    private final Waiter waiter;

    private volatile boolean usedDatabase;

    /** Does as {@link #failureOf}, but may give up held sends for a shutdown. */
    public interface Waiter {
        @Nullable
        BrokerException await(CompletableFuture<Void> outcome);
    }

    private Overlap(JoinedTransaction own, @Nullable PendingCommit earlier, Waiter waiter) {
        this.own = own;
        this.waiter = waiter;
        this.earlier = earlier == null ? null : earlier.outcome();
    }

    public static Overlap enter(
            Exchange exchange, JoinedTransaction own, @Nullable PendingCommit earlier, Waiter waiter) {
        Overlap overlap = new Overlap(own, earlier, waiter);
        if (earlier != null || own instanceof SharedTransaction) {
            exchange.getExchangeExtension().setSafeCopyProperty(KEY, overlap);
        }
        ON_THREAD.set(overlap);
        EarlierCommits.waitBy(earlier == null ? null : overlap::await);
        return overlap;
    }

    public void leave() {
        own = null;
        ON_THREAD.set(null);
        EarlierCommits.waitBy(null);
    }

    /** If so, a crash must not find later exchanges begun before this one is committed. */
    public boolean usedDatabase() {
        return usedDatabase;
    }

    @Override
    public SafeCopyProperty safeCopy() {
        return this;
    }

    /** Null unless this is the send that ends the route, on the consumer's own thread. */
    static @Nullable LastSend lastSend(Exchange exchange, Endpoint endpoint, ManagedConnection connection) {
        Overlap overlap = ON_THREAD.get();
        return overlap != null
                        && !overlap.usedDatabase
                        && overlap.own instanceof LastSend last
                        && last.isDue(exchange, endpoint, connection)
                ? last
                : null;
    }

    /** Returns once the earlier exchanges are on disk. If they failed it throws, since this one will come again. */
    public static void awaitEarlier(@Nullable Exchange exchange) throws JMSException {
        awaitEarlierUnlessIn(null, exchange);
    }

    @SuppressWarnings("ReferenceEquality") // A transaction is equal only to itself.
    static void awaitEarlierUnlessIn(@Nullable JoinedTransaction joined, @Nullable Exchange exchange)
            throws JMSException {
        Overlap overlap = of(exchange);
        if (overlap != null && overlap.earlier != null && (joined == null || overlap.own != joined)) {
            JmsErrors.run(overlap::await);
        }
    }

    private void await() {
        BrokerException failure = earlier == null ? null : waiter.await(earlier);
        if (failure != null && own != null) {
            throw new BrokerException(
                    BrokerException.Reason.STORE_FAILED,
                    "An earlier exchange of this route was not stored: " + failure.getMessage(),
                    failure);
        }
    }

    /** Runs a step so that the JMS sessions that it uses wait too, on whichever thread the exchange has reached. */
    public static boolean process(AsyncProcessor step, Exchange exchange, AsyncCallback callback) {
        Overlap carried = exchange.getExchangeExtension().getSafeCopyProperty(KEY, Overlap.class);
        if (carried == null || ON_THREAD.get() != null) {
            return step.process(exchange, callback);
        }
        Runnable before = EarlierCommits.waitBy(carried::await);
        try {
            return step.process(exchange, callback);
        } finally {
            EarlierCommits.waitBy(before);
        }
    }

    /** The exchange is in a database transaction, or about to be. */
    public static void noteDatabase(@Nullable Exchange exchange) throws JMSException {
        Overlap overlap = of(exchange);
        if (overlap != null) {
            overlap.usedDatabase = true;
            awaitEarlier(exchange);
        }
    }

    /** Waits for a commit's outcome, through interrupts as any commit does. Null if it succeeded. */
    public static @Nullable BrokerException failureOf(CompletableFuture<Void> outcome) {
        try {
            outcome.join();
            return null;
        } catch (CompletionException e) {
            return e.getCause() instanceof BrokerException refusal
                    ? refusal
                    : new BrokerException(BrokerException.Reason.STORE_FAILED, String.valueOf(e.getCause()), e);
        }
    }

    private static @Nullable Overlap of(@Nullable Exchange exchange) {
        Overlap overlap = ON_THREAD.get();
        return overlap != null || exchange == null
                ? overlap
                : exchange.getExchangeExtension().getSafeCopyProperty(KEY, Overlap.class);
    }
}
