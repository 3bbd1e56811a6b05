package io.saddlebag.internal.camel.consumer;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.camel.connection.ConsumerSession;
import io.saddlebag.internal.camel.transaction.Overlap;
import io.saddlebag.internal.client.PendingCommit;
import jakarta.jms.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges of one consumer session that wait for the disk, oldest first. Their commits go on without the consumer's
 * thread, which finishes them between two exchanges. Only that thread uses this, apart from {@link #isWriting}, {@link #size} and {@link #await}.
 */
final class PendingExchanges {
    /** What is left to do for an exchange. One of the two is called. */
    interface Rest {
        /** It is on disk, or its commit has this failure. */
        void finish(@Nullable BrokerException failure);

        /** An earlier exchange was not stored, so neither was this, and its message goes back with no retry spent. */
        void cancel();
    }

    private record Pending(CompletableFuture<Void> outcome, Rest rest) {}

    private final ConsumerSession session;

    /** Null on a lone broker, where a send that has returned is never held. */
    private final @Nullable BooleanSupplier shuttingDown;

    private final int limit;
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private volatile @Nullable PendingCommit newest;
    private volatile int size;

    PendingExchanges(ConsumerSession session, int limit, @Nullable BooleanSupplier shuttingDown) {
        this.session = session;
        this.limit = limit;
        this.shuttingDown = shuttingDown;
    }

    ConsumerSession session() {
        return session;
    }

    /** What the next commit must follow. */
    @Nullable
    PendingCommit newest() {
        return newest;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    int size() {
        return size;
    }

    boolean isWriting() {
        PendingCommit commit = newest;
        return commit != null && !commit.outcome().isDone();
    }

    /** Whether another exchange may begin. */
    boolean hasRoom() {
        PendingCommit commit = newest;
        return commit == null || (waiting.size() < limit && !commit.isFull());
    }

    /** A lone message is stored sooner by the thread that has it. */
    boolean isWorthJoining() {
        return !isEmpty() || session.hasBacklog();
    }

    /** The outcome is that of the commit, or one that follows it. */
    void add(PendingCommit commit, CompletableFuture<Void> outcome, Rest rest) {
        waiting.add(new Pending(outcome, rest));
        size = waiting.size();
        newest = commit;
    }

    /** Waits until all have their outcome, and finishes none. Null if they are all on disk. */
    @Nullable
    BrokerException awaitOutcomes() {
        PendingCommit commit = newest;
        return commit == null ? null : await(commit.outcome());
    }

    /** Finishes those that have their outcome. */
    void finishDone() {
        while (!isEmpty() && waiting.element().outcome().isDone()) {
            finishOldest();
        }
    }

    /** Returns false if one had failed, so that the session has given back all that it had in hand. */
    boolean finishAll() {
        boolean stored = awaitOutcomes() == null;
        while (!isEmpty()) {
            finishOldest();
        }
        return stored;
    }

    /** Finishes all, and gives back the message that was taken after them, which the route has not seen. */
    void finishAllAndRelease(Message unseen) {
        awaitOutcomes();
        session.releaseUnseen(unseen);
        finishAll();
    }

    /** Waits for it. If it has failed, that ends all the others too. */
    void finishOldest() {
        BrokerException failure = await(waiting.element().outcome());
        if (failure == null) {
            takeOldest().finish(null);
            return;
        }
        awaitOutcomes();
        try {
            takeOldest().finish(failure);
            while (!isEmpty()) {
                takeOldest().cancel();
            }
        } finally {
            waiting.clear();
            size = 0;
            newest = null;
            session.releaseExcused();
        }
    }

    /** A standby's send may be held at the owner after it has returned, where a shutdown would not see it. */
    @Nullable
    BrokerException await(CompletableFuture<Void> outcome) {
        boolean interrupted = false;
        while (shuttingDown != null && !outcome.isDone()) {
            try {
                outcome.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                if (shuttingDown.getAsBoolean()) {
                    session.failHeldSends();
                }
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException e) {
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return Overlap.failureOf(outcome);
    }

    private Rest takeOldest() {
        Rest rest = waiting.remove().rest();
        size = waiting.size();
        if (isEmpty()) {
            newest = null;
        }
        return rest;
    }
}
