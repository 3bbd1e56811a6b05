package io.saddlebag.internal.connection;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.OrderedCommit;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.Serial;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.commit.Placement;
import io.saddlebag.internal.commit.Transfer;
import io.saddlebag.internal.commit.Transfers;
import io.saddlebag.internal.intake.Intake;
import io.saddlebag.internal.limits.FlowControl;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.queue.Budget;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.store.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects a transaction and commits it as one transfer. Synchronized because a close may come from another thread. */
final class LocalTransaction implements Transaction {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final ClientContext context;
    private final Transfers transfers;
    private final LocalClient connection;
    private final StagedSends sends;

    @GuardedBy("this")
    private final ReceivedClaims claims = new ReceivedClaims();

    @GuardedBy("this")
    private final List<Change.Put> values = new ArrayList<>(0);

    @GuardedBy("this")
    private boolean ended;

    LocalTransaction(ClientContext context, LocalClient connection) {
        this.context = context;
        this.transfers = context.transfers();
        this.connection = connection;
        this.sends = new StagedSends(context, connection);
    }

    /**
     * Why the message must wait. Throws if waiting cannot help, because this transaction alone is too large.
     *
     * @param overdraft how far past the store limit it may go
     */
    FlowControl.@Nullable Refusal refusal(Intake.Checked checked, List<Placement> placements, long overdraft) {
        Intake intake = context.intake();
        FlowControl flow = context.flow();
        Budget uncommitted = flow.uncommitted();
        long size = checked.message().size();
        boolean hasDisk = transfers.storage().hasDisk();
        long staged;
        boolean spills;
        synchronized (this) {
            staged = sends.bytesInMemory();
            spills = sends.spillsWith(size);
            sends.checkCopiesFit(placements);
        }
        if (!hasDisk && staged > 0 && staged + size > uncommitted.limit()) {
            throw new BrokerException(
                    BrokerException.Reason.NO_SPACE,
                    "The transaction would exceed the broker's memory limit (memoryLimit, or <memoryUsage>) of "
                            + uncommitted.limit() + " bytes; commit more often");
        }
        if (spills) {
            String reason =
                    transfers.storage().store().refusal(checked.message().destination(), staged + size - overdraft);
            if (reason != null) {
                return flow.storeRefusal(intake.destinationOf(checked), reason, size);
            }
        } else if (!hasDisk && uncommitted.isFull()) {
            return new FlowControl.Refusal(
                    intake.destinationOf(checked),
                    "open transactions fill the broker's memory limit (memoryLimit, or <memoryUsage>) of "
                            + uncommitted.limit() + " bytes");
        }
        return intake.refusal(checked, placements, staged - overdraft);
    }

    /** Whether this transaction takes more than half of the limit that refuses it. */
    synchronized boolean isMostOf(FlowControl.Refusal refusal) {
        Budget memory = refusal.destination().memory();
        return sends.bytes() > refusal.allowance()
                || (!transfers.storage().hasDisk() && sends.bytesChargedTo(memory) > memory.limit() / 2);
    }

    synchronized long staged() {
        return sends.bytes();
    }

    /** Whether staging a message of this size would write to the store. */
    synchronized boolean spillsWith(long size) {
        return sends.spillsWith(size);
    }

    synchronized void stage(Intake.Checked checked, List<Placement> placements) {
        checkActive();
        boolean first = sends.isEmpty();
        sends.add(checked, placements);
        if (first) {
            connection.track(this);
        }
    }

    @Override
    public void send(ClientProducer producer, Envelope message) {
        connection.producer(producer).send(message, this);
    }

    @Override
    public CompletableFuture<Void> sendAsync(ClientProducer producer, Envelope message) {
        try {
            return connection.producer(producer).sendAsync(message, this);
        } catch (BrokerException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public synchronized void acknowledge(Delivery delivery) {
        checkActive();
        claims.add(LocalClient.claimOf(delivery));
    }

    @Override
    public synchronized void putState(String space, String name, byte @Nullable [] value) {
        checkActive();
        String refusal = value == null ? null : context.flow().indexRefusal();
        if (refusal != null) {
            throw new BrokerException(BrokerException.Reason.NO_SPACE, "Cannot keep more state: " + refusal);
        }
        values.add(new Change.Put(space, name, value));
    }

    @Override
    public void commit() {
        try (Transfer transfer = transfers.begin()) {
            addTo(transfer);
            transfer.commit();
        } catch (RuntimeException | Error e) {
            giveBack(e);
            throw e;
        }
        sends.deliverSpilled();
    }

    @Override
    public void prepare(TransactionId id, @Nullable String decider) {
        try {
            prepareStored(id, decider);
        } catch (RuntimeException | Error e) {
            giveBack(e);
            throw e;
        }
    }

    private synchronized void prepareStored(TransactionId id, @Nullable String decider) {
        checkActive();
        end();
        sends.releaseCopies();
        claims.settle();
        context.stored().checkIssuer(id);
        if (!values.isEmpty()) {
            throw new IllegalStateException("A transaction that has put state cannot be prepared");
        }
        sends.prepare(id, decider, claims.all());
        claims.takeHeld();
    }

    @Override
    public CompletableFuture<Void> commitAsync() {
        return mayBlock()
                ? CompletableFuture.runAsync(this::commit, transfers.workers())
                : submit(Transfer::commitAsync);
    }

    @Override
    public PendingCommit commitAfter(@Nullable PendingCommit earlier) {
        return OrderedCommit.of(this, earlier, transfers.workers());
    }

    @Override
    public synchronized boolean mayCombine() {
        return isPlain() && !sends.isRefusable() && sends.bytes() + claims.bytes() < OrderedCommit.COMBINED_BYTES;
    }

    private synchronized boolean isPlain() {
        return !sends.isSpilled() && values.isEmpty();
    }

    @Override
    public synchronized boolean absorb(Transaction other) {
        LocalTransaction later = (LocalTransaction) other;
        synchronized (later) {
            if (ended || later.ended || !isPlain() || !later.isPlain()) {
                return false;
            }
            if (!later.sends.isEmpty()) {
                connection.track(this);
                connection.forget(later);
            }
            later.ended = true;
            sends.takeOver(later.sends);
            claims.takeOver(later.claims);
            return true;
        }
    }

    @Override
    public void discardAndRelease() {
        List<Claim> received;
        synchronized (this) {
            discard();
            received = List.copyOf(claims.all());
        }
        context.retries()
                .excuse(received.stream().filter(Claim::settleAsGivenUp).toList());
    }

    @Override
    public CompletableFuture<Void> commitOnce(Serial serial) {
        try {
            CompletableFuture<Void> earlier = connection.membership().earlier(serial);
            if (earlier != null) {
                discard();
                return earlier;
            }
        } catch (BrokerException e) {
            discard();
            return CompletableFuture.failedFuture(e);
        }
        Function<Void, CompletableFuture<Void>> commit =
                unused -> submit(transfer -> connection.membership().commit(serial, transfer, DONE));
        return mayBlock()
                ? DONE.thenComposeAsync(commit, transfers.workers())
                        .thenRunAsync(sends::deliverSpilled, transfers.workers())
                : DONE.thenCompose(commit);
    }

    private CompletableFuture<Void> submit(Function<Transfer, CompletableFuture<Void>> commit) {
        CompletableFuture<Void> outcome;
        try (Transfer transfer = transfers.begin()) {
            addTo(transfer);
            outcome = commit.apply(transfer);
        } catch (RuntimeException | Error e) {
            outcome = CompletableFuture.failedFuture(e);
        }
        if (!hasAnythingToGiveBack()) {
            return outcome;
        }
        // On a worker, since a retry waits for the store, whose thread may be the one that tells of the failure.
        return outcome.exceptionallyComposeAsync(
                failure -> {
                    giveBack(
                            failure instanceof CompletionException
                                    ? Objects.requireNonNullElse(failure.getCause(), failure)
                                    : failure);
                    return CompletableFuture.failedFuture(failure);
                },
                transfers.workers());
    }

    private synchronized boolean hasAnythingToGiveBack() {
        return claims.areHeld() || sends.isSpilled();
    }

    /** The failure counts against this transaction's own deliveries, and not against those that it absorbed. */
    private void giveBack(Throwable cause) {
        ReceivedClaims.Held held;
        synchronized (this) {
            sends.discardSpilled();
            if (!claims.areHeld()) {
                return;
            }
            held = claims.takeHeld();
        }
        connection.commitFailed(held.own(), cause);
        context.retries().excuse(held.later());
    }

    private synchronized boolean mayBlock() {
        return sends.mayBlock();
    }

    private synchronized void addTo(Transfer transfer) {
        checkActive();
        end();
        sends.releaseCopiesAfter(transfer);
        transfer.keepDeparturesOnFailure();
        claims.addTo(transfer);
        for (Change.Put put : values) {
            context.state().put(transfer, put);
        }
        sends.addTo(transfer);
    }

    @Override
    public synchronized void discard() {
        if (!ended) {
            end();
            sends.releaseCopies();
            sends.discardSpilled();
        }
    }

    @GuardedBy("this")
    private void end() {
        ended = true;
        if (!sends.isEmpty()) {
            sends.releaseMemory();
            connection.forget(this);
        }
    }

    @GuardedBy("this")
    private void checkActive() {
        connection.checkOpen();
        if (ended) {
            throw new BrokerException(BrokerException.Reason.UNAVAILABLE, "The transaction has ended");
        }
    }
}
