package io.saddlebag.internal.commit;

import static java.util.Objects.requireNonNull;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.queue.CachedMessage;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.queue.Outcome;
import io.saddlebag.internal.queue.Requeue;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.Summary;
import io.saddlebag.internal.time.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Arrivals and departures that happen together or not at all. They reach the store as one batch, and the queues only
 * once that is durable, so no consumer sees what a crash could undo. If the commit fails, the departing messages are
 * back in their places. Used once, by one thread at a time, in a try-with-resources: closing a transfer
 * that was not committed aborts it.
 */
public final class Transfer implements AutoCloseable {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final Transfers context;
    private final long now;

    // Most transfers are one non-persistent message, so lists are made only when needed.
    private List<Arrival> arrivals = List.of();
    private List<Departure> departures = List.of();
    private List<Change> changes = List.of();
    private List<Change> spills = List.of();
    private List<Ending> endings = List.of();
    private @Nullable CompletableFuture<Void> precondition;
    private boolean keepsDepartures;
    private State state = State.OPEN;

    /** Who ends the transfer. Only the thread that fills it reads or writes this. */
    private enum State {
        /** Closing it aborts it. */
        OPEN,
        /** The commit applies or aborts it, perhaps after it has been closed. */
        COMMITTING,
        ABORTED
    }

    /** Hears whether the transfer took effect. It may run on the store's thread, so it must not wait for the store. */
    @FunctionalInterface
    public interface Ending {
        void ended(boolean committed);
    }

    /**
     * A message on its way in.
     *
     * @param unstored where it is for those of its inboxes that do not store it
     */
    private record Arrival(
            Placement placement,
            long key,
            long bytes,
            Summary summary,
            @Nullable CachedMessage cachedMessage,
            Entry.Place unstored,
            PublishOrder.@Nullable Turn turn) {}

    private record Departure(Claim claim, Outcome outcome) {}

    Transfer(Transfers context) {
        this.context = context;
        this.now = context.timer().now();
    }

    /** When it began, which is when its messages count as having arrived. */
    public long now() {
        return now;
    }

    public void add(List<Placement> placements) {
        for (int i = 0; i < placements.size(); i++) {
            add(placements.get(i));
        }
    }

    public void add(Placement placement) {
        placement.destination().addTo(this, placement);
    }

    /** Adds a message whose destination has been pinned. With a turn, it is delivered only when that comes. */
    public void stage(Placement placement, long key, PublishOrder.@Nullable Turn turn) {
        Envelope message = placement.message();
        List<Inbox> inboxes = placement.inboxes();
        long bytes = message.size();
        long notBefore = message.deliveryTime() > now ? message.deliveryTime() : 0;
        Summary summary = new Summary(
                message.priority(),
                message.groupId() != null,
                Math.max(now, notBefore),
                message.expiration(),
                notBefore,
                0);
        Store temp = context.storage().temp();
        boolean resident = temp == null || placement.destination().mayCache(bytes);
        List<Holder> storing = List.of();
        List<Holder> spilling = List.of();
        for (int i = 0; i < inboxes.size(); i++) {
            Inbox inbox = inboxes.get(i);
            if (inbox.stores(message)) {
                storing = with(storing, inbox.holder());
            } else if (!resident) {
                inbox.declareToTemp(requireNonNull(temp));
                spilling = with(spilling, inbox.holder());
            }
        }
        if (!storing.isEmpty()) {
            record(new Change.Add(key, message, summary, storing));
        }
        if (!spilling.isEmpty()) {
            spills = with(spills, new Change.Add(key, message, summary, spilling));
        }
        CachedMessage cachedMessage = resident && !inboxes.isEmpty()
                ? new CachedMessage(message, bytes, placement.destination().memory(), inboxes.size())
                : null;
        arrivals = with(
                arrivals,
                new Arrival(
                        placement,
                        key,
                        bytes,
                        summary,
                        cachedMessage,
                        resident ? Entry.Place.NOWHERE : Entry.Place.TEMP,
                        turn));
    }

    /** Takes a message out of its queue. The caller must have the right to settle the claim. */
    public void remove(Claim claim, Outcome outcome) {
        try {
            departures = with(departures, new Departure(claim, outcome));
        } catch (Throwable fault) {
            Faults.repeat("give a message back", () -> Inbox.putBack(List.of(Requeue.unchanged(claim))));
            throw fault;
        }
        if (claim.entry().place() == Entry.Place.STORE) {
            record(new Change.Remove(Inbox.of(claim).holder(), claim.entry().key()));
        }
    }

    /** Makes a failure leave the departing messages claimed, for the caller to put back on its own terms. */
    public void keepDeparturesOnFailure() {
        keepsDepartures = true;
    }

    /** Adds a change of the caller's own to the batch. */
    public void record(Change change) {
        changes = with(changes, change);
    }

    public boolean writesToStore() {
        return !changes.isEmpty();
    }

    public void onEnd(Ending ending) {
        endings = with(endings, ending);
    }

    /** Commits only after another transfer has, and fails if that one does. */
    public void after(CompletableFuture<Void> other) {
        precondition = precondition == null ? other : CompletableFuture.allOf(precondition, other);
    }

    public void commit() {
        beginCommit();
        commitNow();
    }

    private void beginCommit() {
        if (state != State.OPEN) {
            throw new IllegalStateException("The transfer is " + state);
        }
        state = State.COMMITTING;
    }

    private void commitNow() {
        try {
            if (precondition != null) {
                precondition.join();
            }
            spill();
            if (!changes.isEmpty()) {
                context.storage().store().commit(changes);
            }
        } catch (RuntimeException | Error e) {
            abort();
            if (e instanceof CompletionException && e.getCause() instanceof BrokerException cause) {
                throw cause;
            }
            throw e;
        }
        apply();
    }

    public CompletableFuture<Void> commitAsync() {
        return commitAsync(DONE);
    }

    /**
     * Commits without waiting for a sync. A spill is still written here, but only as far as the file cache.
     *
     * @param earlier the same producer's last transfer, which this one must not overtake by having nothing to store
     */
    public CompletableFuture<Void> commitAsync(CompletableFuture<Void> earlier) {
        beginCommit();
        if (precondition != null) {
            return CompletableFuture.allOf(earlier, precondition)
                    .exceptionally(failure -> null)
                    .thenRunAsync(this::commitNow, context.workers());
        }
        try {
            spill();
        } catch (RuntimeException e) {
            abort();
            return CompletableFuture.failedFuture(e);
        } catch (Error e) {
            abort();
            throw e;
        }
        if (!changes.isEmpty()) {
            return submit();
        }
        if (earlier.isDone()) {
            apply();
            return DONE;
        }
        return earlier.exceptionally(failure -> null).thenRun(this::apply);
    }

    private CompletableFuture<Void> submit() {
        CompletableFuture<Void> result = new CompletableFuture<>();
        Store.Completion completion = failure -> {
            if (failure == null) {
                apply();
                result.complete(null);
            } else {
                abort();
                result.completeExceptionally(failure);
            }
        };
        try {
            context.storage().store().submit(changes, completion);
        } catch (BrokerException e) {
            completion.done(e);
        } catch (Throwable fault) {
            abort();
            result.completeExceptionally(new BrokerException(
                    BrokerException.Reason.STORE_FAILED, "The store did not take the write: " + fault, fault));
        }
        return result;
    }

    private void spill() {
        if (!spills.isEmpty()) {
            requireNonNull(context.storage().temp()).commit(spills);
        }
    }

    /** Never throws: the store has committed, so the caller must hear of success and the queues must follow. */
    private void apply() {
        // Departures first: whoever sees the moved message must not find it counted in its old queue as well.
        for (int i = 0; i < departures.size(); i++) {
            depart(departures.get(i));
        }
        for (int i = 0; i < arrivals.size(); i++) {
            Arrival arrival = arrivals.get(i);
            PublishOrder.Turn turn = arrival.turn();
            if (turn == null) {
                deliver(arrival);
            } else {
                try {
                    turn.deliverBy(() -> deliver(arrival));
                } catch (OutOfMemoryError noRoomToWait) {
                    deliver(arrival);
                }
            }
        }
        end(true);
    }

    private void depart(Departure departure) {
        Claim claim = departure.claim();
        for (int attempt = 1; ; attempt++) {
            try {
                if (claim.entry().place() == Entry.Place.TEMP) {
                    Inbox.of(claim).remove(claim, departure.outcome());
                } else {
                    Inbox.of(claim).finish(claim, departure.outcome());
                }
                return;
            } catch (Throwable fault) {
                if (!mayRepeat(fault, attempt)) {
                    return;
                }
            }
        }
    }

    private void deliver(Arrival arrival) {
        Placement placement = arrival.placement();
        try {
            if (placement.published()) {
                placement.destination().published(arrival.bytes());
                placement.destination().tellIfUnread(placement);
            }
        } catch (Throwable fault) {
            Faults.log("count a published message", fault);
        }
        List<Inbox> inboxes = placement.inboxes();
        for (int i = 0; i < inboxes.size(); i++) {
            deliver(arrival, inboxes.get(i));
        }
        try {
            placement.destination().unpin();
        } catch (Throwable fault) {
            Faults.log("note the use of a destination", fault);
        }
    }

    private void deliver(Arrival arrival, Inbox inbox) {
        Entry.Place place = inbox.stores(arrival.placement().message()) ? Entry.Place.STORE : arrival.unstored();
        for (int attempt = 1; ; attempt++) {
            try {
                inbox.add(
                        inbox.entry(arrival.key(), arrival.summary(), 0, place, arrival.cachedMessage(), now),
                        arrival.bytes(),
                        now);
                return;
            } catch (Throwable fault) {
                if (!mayRepeat(fault, attempt)) {
                    return;
                }
            }
        }
    }

    private boolean mayRepeat(Throwable fault, int attempt) {
        boolean again = Faults.mayRepeat("bring a queue up to date with a commit", fault, attempt);
        if (!again) {
            context.storage().reopen(fault);
        }
        return again;
    }

    @Override
    public void close() {
        if (state == State.OPEN) {
            state = State.ABORTED;
            abort();
        }
    }

    private void abort() {
        try {
            dropArrivals();
        } catch (Throwable fault) {
            Faults.log("release the messages of a failed commit", fault);
        }
        Throwable fault = Faults.repeat("give back the messages of a failed commit", this::putBackDepartures);
        if (fault != null) {
            context.storage().reopen(fault);
        }
        end(false);
    }

    private void dropArrivals() {
        for (Arrival arrival : arrivals) {
            for (Inbox inbox : arrival.placement().inboxes()) {
                if (arrival.cachedMessage() != null) {
                    arrival.cachedMessage().release();
                } else if (!inbox.stores(arrival.placement().message())) {
                    requireNonNull(context.storage().temp()).deferRemoval(inbox.holder(), arrival.key());
                }
            }
            arrival.placement().destination().unpin();
        }
    }

    private void putBackDepartures() {
        List<Requeue> requeues = new ArrayList<>();
        for (Departure departure : keepsDepartures ? List.<Departure>of() : departures) {
            requeues.add(afterFailure(departure));
        }
        Inbox.putBack(requeues);
    }

    /** A message that could not be dead-lettered rests a while, or the same attempt would follow at once. */
    private Requeue afterFailure(Departure departure) {
        Claim claim = departure.claim();
        return switch (departure.outcome()) {
            case CONSUMED -> Requeue.blameless(claim, context.timer().now());
            case REMOVED ->
                new Requeue(claim, claim.deliveryCount(), claim.entry().due(), false);
            default -> Requeue.postponed(claim, context.timer().now());
        };
    }

    private void end(boolean committed) {
        for (int i = 0; i < endings.size(); i++) {
            try {
                endings.get(i).ended(committed);
            } catch (Throwable fault) {
                Faults.log("finish a commit", fault);
            }
        }
    }

    private static <T> List<T> with(List<T> list, T item) {
        if (list.isEmpty()) {
            return List.of(item);
        }
        List<T> longer = list.size() == 1 ? new ArrayList<>(list) : list;
        longer.add(item);
        return longer;
    }
}
