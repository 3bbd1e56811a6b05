package io.saddlebag.internal.commit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.config.DestinationPolicy;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.queue.CachedMessage;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.queue.LargeBodies;
import io.saddlebag.internal.queue.MessageQueue;
import io.saddlebag.internal.queue.Outcome;
import io.saddlebag.internal.queue.QueueOwner;
import io.saddlebag.internal.queue.Requeue;
import io.saddlebag.internal.queue.SharedBudget;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.Summary;
import io.saddlebag.internal.time.Faults;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A {@link MessageQueue} in its place in the broker: the destination it serves and its name in the stores. */
public final class Inbox implements QueueOwner {
    /** How far behind a subscriber with no pending-message limit may fall before it is called slow. */
    private static final int SLOW_AT = 1000;

    /** The store's named values that mark paused holders, by their ids. */
    public static final String PAUSED_SPACE = "paused";

    private final InboxContext context;
    private final Target destination;
    private final boolean stored;
    private final MessageQueue queue;

    private volatile Holder holder;
    private volatile @Nullable SubscriptionTerms subscription;
    private volatile long pendingLimit = Long.MAX_VALUE;
    private volatile boolean slow;

    /** Whether {@link Attempts} has no more to do for its deliveries in this run. */
    private volatile boolean routine;

    /** Written by {@link SharedMarks}, under its lock. */
    volatile SharedMarks.@Nullable Mark sharedMark;

    /** Where it was last put among those that wait in {@link SharedMarks}, whose lock guards this. */
    int waitingIndex;

    @GuardedBy("this")
    private boolean knownToTemp;

    @GuardedBy("this")
    private boolean closed;

    /** Whether the store may have a mark of a pause, which must go with the holder. */
    @GuardedBy("this")
    private boolean everPaused;

    public Inbox(
            InboxContext context,
            Target destination,
            Holder holder,
            boolean durable,
            @Nullable SubscriptionTerms subscription) {
        this.context = context;
        this.destination = destination;
        this.holder = holder;
        this.subscription = subscription;
        DestinationPolicy policy = destination.policy();
        stored = durable && context.storage().hasDisk();
        queue = new MessageQueue(this, policy, context.timer(), context.index());
        if (subscription == null) {
            queue.delayStart(policy);
        }
    }

    public static Inbox of(Claim claim) {
        return (Inbox) claim.owner();
    }

    /** Returns claimed messages, of any inboxes, to their places. */
    public static void putBack(List<Requeue> requeues) {
        if (!requeues.isEmpty()) {
            Throwable fault = Faults.repeat(
                    "give messages back",
                    () -> group(requeues, Requeue::claim).forEach((inbox, own) -> inbox.queue.putBack(own)));
            if (fault != null) {
                of(requeues.get(0).claim()).context.storage().reopen(fault);
            }
        }
    }

    public static <T> Map<Inbox, List<T>> group(List<T> items, Function<T, Claim> claimOf) {
        Map<Inbox, List<T>> groups = new LinkedHashMap<>();
        for (T item : items) {
            groups.computeIfAbsent(of(claimOf.apply(item)), unused -> new ArrayList<>())
                    .add(item);
        }
        return groups;
    }

    public MessageQueue queue() {
        return queue;
    }

    public Target destination() {
        return destination;
    }

    public Holder holder() {
        return holder;
    }

    /** Null for a queue. */
    public @Nullable SubscriptionTerms subscription() {
        return subscription;
    }

    /** Whether it is in the store, with its persistent messages. */
    public boolean isStored() {
        return stored;
    }

    /** Has the oldest messages evicted when more than this many wait. */
    public void limitPending(long limit) {
        pendingLimit = limit;
    }

    /** Records a subscription's new terms, and waits until the store has them. */
    public void redefine(SubscriptionTerms terms) {
        Holder redefined = Holders.ofSubscription(holder.id(), terms);
        if (stored) {
            context.storage().store().commit(List.of(new Change.Declare(redefined)));
        }
        holder = redefined;
        subscription = terms;
    }

    public boolean stores(Envelope message) {
        return stored && message.persistent();
    }

    public Entry entry(
            long key,
            Summary summary,
            int deliveries,
            Entry.Place place,
            @Nullable CachedMessage cachedMessage,
            long now) {
        int lane = destination.policy().prioritizedMessages() ? summary.priority() : 0;
        long facts = Entry.facts(summary.arrival(), deliveries, lane, summary.grouped(), place);
        return new Entry(
                key, facts, summary.expiration(), summary.notBefore() > now ? summary.notBefore() : 0, cachedMessage);
    }

    /** If this throws, the message has not been added. */
    void add(Entry entry, long bytes, long now) {
        long ready = queue.add(entry, bytes, now);
        if (subscription != null) {
            try {
                watchPace(ready);
            } catch (Throwable fault) {
                Faults.log("check a subscriber's pace", fault); // The next message checks again.
            }
        }
    }

    private void watchPace(long ready) {
        if (!slow && ready > Math.min(pendingLimit, SLOW_AT)) {
            slow = true;
            context.events()
                    .tell(
                            BrokerEvent.Type.SLOW_CONSUMER,
                            destination.address(),
                            requireNonNull(subscription).name());
        } else if (slow && ready <= 1) {
            slow = false;
        }
        if (ready > pendingLimit) {
            // One may always wait, or under a limit of 0 nothing could be taken in time.
            context.deadLetters().evict(this, queue.withdrawBeyond(Math.max(1, pendingLimit)));
        }
    }

    /** Stops or resumes deliveries once the store has recorded that. If this throws, nothing has changed. */
    public void setPaused(boolean paused) {
        if (!stored) {
            queue.setPaused(paused);
            return;
        }
        CompletableFuture<@Nullable BrokerException> outcome = new CompletableFuture<>();
        // Handed over under the lock, so that no mark follows the drop of its holder.
        synchronized (this) {
            if (closed) {
                return;
            }
            everPaused |= paused;
            context.storage().store().submit(List.of(pauseMark(paused)), failure -> {
                if (failure == null) {
                    queue.setPaused(paused);
                }
                outcome.complete(failure);
            });
        }
        BrokerException failure = outcome.join();
        if (failure != null) {
            throw failure;
        }
    }

    public synchronized void restorePause() {
        everPaused = true;
        queue.setPaused(true);
    }

    private Change pauseMark(boolean paused) {
        return new Change.Put(PAUSED_SPACE, Long.toString(holder.id()), paused ? new byte[0] : null);
    }

    /** Introduces it to the temp store before its first message spills there. */
    synchronized void declareToTemp(Store temp) {
        if (!knownToTemp && !closed) {
            temp.defer(List.of(new Change.Declare(holder)));
            knownToTemp = true;
        }
    }

    @Override
    public @Nullable Envelope load(Entry entry) {
        if (entry.cachedMessage() != null) {
            return entry.cachedMessage().message();
        }
        try {
            return requireNonNull(context.storage().at(entry.place())).read(holder, entry.key());
        } catch (BrokerException e) {
            if (!MessageQueue.isDamage(e)) {
                throw e;
            }
            LoggerFactory.getLogger(Inbox.class)
                    .error("A damaged message of {} is set aside. {}", this, e.getMessage());
            context.events().tell(BrokerEvent.Type.DROPPED, destination.address(), "damaged");
            Claim waiting = queue.withdraw(entry);
            if (waiting == null) {
                throw e; // Whoever has claimed it ends it.
            }
            finish(waiting, Outcome.DROPPED);
            return null;
        }
    }

    @Override
    public void remove(Claim claim, Outcome outcome) {
        Store store = context.storage().at(claim.entry().place());
        for (int attempt = 1; ; attempt++) {
            try {
                if (store != null) {
                    store.deferRemoval(holder, claim.entry().key());
                }
                finish(claim, outcome);
                return;
            } catch (Throwable fault) {
                if (!Faults.mayRepeat("remove a message", fault, attempt)) {
                    context.storage().reopen(fault);
                    return;
                }
            }
        }
    }

    void finish(Claim claim, Outcome outcome) {
        destination.touch();
        queue.finish(claim, outcome);
    }

    @Override
    public boolean expire(List<Claim> claims) {
        return context.deadLetters().expire(this, claims);
    }

    @Override
    public boolean isWithheld() {
        return !routine && context.attempts().withholds(this);
    }

    @Override
    public void consumed(boolean consumed) {
        if (stored && !routine) {
            context.attempts().consumed(this, consumed);
        }
    }

    @Override
    public boolean admit(Claim claim) {
        if (routine || claim.entry().place() != Entry.Place.STORE) {
            return true;
        }
        boolean admitted = context.attempts().admit(this, claim);
        routine = context.attempts().isRoutine(this);
        return admitted;
    }

    @Override
    public void ended(Claim claim) {
        context.attempts().ended(claim);
    }

    @Override
    public boolean mayDeliver() {
        return context.storage().mayDeliver();
    }

    @Override
    public long storedBytes(Entry entry, long count) {
        Store store = requireNonNull(context.storage().at(entry.place()));
        long bytes = store.bytesOf(holder, entry.key());
        return bytes >= 0 ? bytes : store.bytesHeld(holder) / Math.max(1, count);
    }

    @Override
    public boolean isForReplies() {
        return destination.address().kind() == Address.Kind.TEMP_QUEUE;
    }

    @Override
    public LargeBodies largeBodies() {
        return context.largeBodies();
    }

    @Override
    public SharedBudget groupBudget() {
        return context.groupBudget();
    }

    /** Drops its messages. The store hears of it with its next write. */
    public void close() {
        Change drop = new Change.Drop(holder);
        List<Change> changes;
        synchronized (this) {
            closed = true;
            changes = everPaused ? List.of(pauseMark(false), drop) : List.of(drop);
            if (knownToTemp) {
                requireNonNull(context.storage().temp()).defer(List.of(drop));
            }
        }
        if (stored) {
            context.storage().store().defer(changes);
        }
        context.attempts().forget(this);
        queue.close();
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    /** Waits until the store has recorded the {@link #close}. */
    public void confirmClosed() {
        if (stored) {
            context.storage().store().commit(List.of(new Change.Drop(holder)));
        }
    }

    @Override
    public String toString() {
        SubscriptionTerms terms = subscription;
        return terms == null ? destination.toString() : "subscription " + terms.name() + " to " + destination;
    }
}
