package io.saddlebag.internal.replicas.takeover;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.OrderedCommit;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.Serial;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.message.Envelope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that keeps what it has sent, so that it can start over at the next owner. One that has received cannot,
 * since its messages are back in their queues: unless its commit was stored, it is rolled back. So is one that
 * ends in {@link #commitAfter}, whose sends would otherwise land among those of the consumer that gets its input next.
 */
final class ReplicaTransaction implements Transaction {
    /** A larger one is not kept, and so is rolled back too. */
    private static final long KEPT_BYTES = 16 << 20;

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final ReplicaClient client;
    private final List<Delivery> received = new ArrayList<>(1);

    /** A refused send is taken out by whichever thread hears of it. */
    private final List<Step> steps = Collections.synchronizedList(new ArrayList<>(1));

    private long bytes;
    private boolean persistent;

    /** The owner's transaction, which has all the steps so far unless {@link #incomplete}. */
    private volatile @Nullable Begun begun;

    private volatile boolean incomplete;
    private volatile boolean ended;

    private boolean mayStartOver = true;

    /** The owner's transaction that has been told of all that is {@link #received}. */
    private @Nullable Begun acknowledgedIn;

    private record Begun(OwnerConnection on, Transaction transaction) {}

    @FunctionalInterface
    private interface Step {
        void repeat(Transaction transaction, ClientProducer producer);
    }

    ReplicaTransaction(ReplicaClient client) {
        this.client = client;
    }

    @Override
    public void send(ClientProducer producer, Envelope message) {
        checkActive();
        client.run(on -> at(on).send(((ReplicaProducer) producer).at(on), message));
        keep(message);
    }

    /** It does not wait for an owner. The commit does, and then sends what was left out. */
    @Override
    public CompletableFuture<Void> sendAsync(ClientProducer producer, Envelope message) {
        CompletableFuture<Void> sent;
        try {
            checkActive();
            OwnerConnection on = client.current();
            sent = on == null || mustStartOver(on)
                    ? CompletableFuture.failedFuture(client.replica.noOwner())
                    : at(on).sendAsync(((ReplicaProducer) producer).at(on), message);
        } catch (BrokerException | FinalFailure e) {
            sent = CompletableFuture.failedFuture(e);
        }
        Step step = keep(message);
        return sent.exceptionallyCompose(failure -> {
            if (FinalFailure.mayPass(failure)) {
                incomplete = true;
                return DONE;
            }
            steps.remove(step);
            return CompletableFuture.failedFuture(FinalFailure.reported(failure));
        });
    }

    @CanIgnoreReturnValue
    private Step keep(Envelope message) {
        Step step = (transaction, producer) -> transaction.send(producer, message);
        persistent |= message.persistent();
        bytes += message.size();
        if (bytes > KEPT_BYTES) {
            steps.clear();
        } else {
            steps.add(step);
        }
        return step;
    }

    @Override
    public void acknowledge(Delivery delivery) {
        checkActive();
        received.add(ReplicaDelivery.of(delivery));
    }

    @Override
    public void putState(String space, String name, byte @Nullable [] value) {
        checkActive();
        client.run(on -> at(on).putState(space, name, value));
        persistent = true;
        steps.add((transaction, producer) -> transaction.putState(space, name, value));
    }

    /** The owner's transaction, with all the steps so far. */
    private Transaction at(OwnerConnection on) {
        Begun present = begun;
        if (present != null && present.on.equals(on) && !incomplete) {
            return present.transaction;
        }
        discardBegun();
        if (bytes > KEPT_BYTES) {
            throw FinalFailure.unavailable("The owner has changed, and the transaction is too large to be sent again");
        }
        Transaction fresh = on.client.begin();
        incomplete = true;
        begun = new Begun(on, fresh);
        if (!steps.isEmpty()) {
            // The producers that sent them may be closed by now.
            try (ClientProducer producer = on.client.createProducer(null)) {
                List.copyOf(steps).forEach(step -> step.repeat(fresh, producer));
            }
        }
        incomplete = false;
        return fresh;
    }

    /** The owner's transaction, ready to end. */
    @CanIgnoreReturnValue
    private Transaction whole(OwnerConnection on) {
        List<Delivery> held = ReplicaDelivery.heldFor(on, received);
        if (held.size() < received.size() || (!mayStartOver && mustStartOver(on))) {
            throw rolledBack();
        }
        Transaction transaction = at(on);
        if (!Objects.equals(begun, acknowledgedIn)) {
            held.forEach(transaction::acknowledge);
            acknowledgedIn = begun;
        }
        return transaction;
    }

    private boolean mustStartOver(OwnerConnection on) {
        Begun present = begun;
        return incomplete || (present != null && !present.on.equals(on));
    }

    /** As {@link #whole}, or null if that would fail or wait. */
    private @Nullable Begun wholeAtOnce() {
        OwnerConnection on = client.current();
        if (ended || on == null || mustStartOver(on)) {
            return null;
        }
        try {
            if (acknowledgedIn == null) {
                whole(on);
            }
            return acknowledgedIn;
        } catch (BrokerException | FinalFailure e) {
            return null; // The commit meets it again, and reports it.
        }
    }

    @Override
    public void commit() {
        Outbox.await(commitAsync());
    }

    @Override
    public CompletableFuture<Void> commitAsync() {
        Series series = client.series.borrow();
        return commitOnce(series.next(client.now())).whenComplete((done, failure) -> client.series.giveBack(series));
    }

    @Override
    public PendingCommit commitAfter(@Nullable PendingCommit earlier) {
        mayStartOver = false;
        return OrderedCommit.of(this, earlier, client.replica.executor);
    }

    @Override
    public boolean mayCombine() {
        Begun present = wholeAtOnce();
        return present != null && present.transaction.mayCombine();
    }

    /** The two then have one number, so the next owner has both or neither. */
    @Override
    public boolean absorb(Transaction other) {
        ReplicaTransaction later = (ReplicaTransaction) other;
        Begun ours = wholeAtOnce();
        Begun theirs = later.wholeAtOnce();
        if (ours == null
                || theirs == null
                || !ours.on.equals(theirs.on)
                || !ours.transaction.absorb(theirs.transaction)) {
            return false;
        }
        received.addAll(later.received);
        later.ended = true;
        return true;
    }

    @Override
    public CompletableFuture<Void> commitOnce(Serial serial) {
        return end((on, repeated) -> !repeated
                ? whole(on).commitOnce(serial)
                : on.client
                        .prepared()
                        .wasStored(serial)
                        .thenComposeAsync(stored -> stored ? DONE : commitAgain(on, serial), client.replica.executor));
    }

    private CompletableFuture<Void> commitAgain(OwnerConnection on, Serial serial) {
        // What stores nothing leaves no number behind, so it may have been delivered all the same.
        if (!received.isEmpty() || !persistent) {
            throw rolledBack();
        }
        incomplete = true;
        return whole(on).commitOnce(serial);
    }

    @Override
    public void prepare(TransactionId id, @Nullable String decider) {
        Outbox.await(end((on, repeated) -> {
            if (!repeated) {
                whole(on).prepare(id, decider);
            } else if (on.client.prepared().inDoubt().stream()
                    .noneMatch(listed -> listed.id().equals(id))) {
                throw rolledBack();
            }
            return DONE;
        }));
    }

    private CompletableFuture<Void> end(Outbox.Attempt<Void> attempt) {
        if (ended) {
            return CompletableFuture.failedFuture(endedError());
        }
        ended = true;
        return new Outbox(client)
                .add(attempt)
                .exceptionallyComposeAsync(
                        failure -> {
                            // It does nothing to what the owner has dealt with.
                            discardAndRelease();
                            return CompletableFuture.failedFuture(failure);
                        },
                        client.replica.executor);
    }

    @Override
    public void discard() {
        if (!ended) {
            ended = true;
            discardBegun();
        }
    }

    @Override
    public void discardAndRelease() {
        ended = true;
        discardBegun();
        client.release(received, true);
    }

    private void discardBegun() {
        Begun present = begun;
        if (present != null) {
            present.on.unlessLost(present.transaction::discard);
        }
    }

    private void checkActive() {
        if (ended) {
            throw endedError();
        }
    }

    private static BrokerException endedError() {
        return new BrokerException(BrokerException.Reason.UNAVAILABLE, "The transaction has ended");
    }

    private static FinalFailure rolledBack() {
        return FinalFailure.unavailable("The owner or its database was lost before the transaction was stored");
    }
}
