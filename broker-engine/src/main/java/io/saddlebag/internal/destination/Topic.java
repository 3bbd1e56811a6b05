package io.saddlebag.internal.destination;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.config.Address;
import io.saddlebag.config.SubscriptionRecovery;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.Origin;
import io.saddlebag.internal.commit.Placement;
import io.saddlebag.internal.commit.PublishOrder;
import io.saddlebag.internal.commit.Transfer;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.queue.QueueCounters;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set of subscriptions. Those to a wildcard or a composite belong to a topic of that name, a pattern, which also
 * gets the messages of every topic that it matches.
 */
public final class Topic extends Destination {
    /** Oldest first. Those that have ended stay until they are half of it, so that ending one takes no search. */
    @GuardedBy("this")
    private final List<Subscription> subscriptions = new ArrayList<>(1);

    @GuardedBy("this")
    private int endedCount;

    /** A copy that senders read with no lock. Null after a change, so that subscribing copies nothing. */
    private volatile @Nullable List<Subscription> snapshot;

    private volatile @Nullable Reach reach;

    /** Who else gets its messages, as of one {@link Destinations#reachVersion}. */
    private record Reach(long version, List<Topic> patterns, List<VirtualTopics.Copy> copies) {}

    /** Null unless its policy keeps messages for retroactive subscribers. */
    final @Nullable RecentMessages recent;

    /** Set if it was created on purpose, so that the store remembers it with no subscription. */
    volatile @Nullable Holder holder;

    /** Null unless its policy gives all subscribers one order. */
    private final @Nullable PublishOrder order;

    Topic(Destinations registry, Address address, @Nullable String owner) {
        super(registry, address, owner);
        order = policy().strictOrderDispatchPolicy() ? new PublishOrder() : null;
        SubscriptionRecovery recovery = policy().subscriptionRecovery();
        recent = recovery.maximumSize() > 0 ? new RecentMessages(recovery, registry.recentMessages) : null;
    }

    public List<Subscription> subscriptions() {
        List<Subscription> known = snapshot;
        return known != null ? known : takeSnapshot();
    }

    private synchronized List<Subscription> takeSnapshot() {
        forgetEnded();
        List<Subscription> copy = List.copyOf(subscriptions);
        snapshot = copy;
        return copy;
    }

    @GuardedBy("this")
    private void forgetEnded() {
        if (endedCount > 0) {
            subscriptions.removeIf(subscription -> subscription.ended);
            endedCount = 0;
        }
    }

    synchronized boolean hasSubscriptions() {
        return subscriptions.size() > endedCount;
    }

    synchronized void subscribe(Subscription subscription) {
        snapshot = null;
        subscriptions.add(subscription);
    }

    /** The queues that it is copied to as a virtual topic. */
    List<VirtualTopics.Copy> copies() {
        return reach().copies();
    }

    private Reach reach() {
        long version = registry.reachVersion();
        Reach known = reach;
        if (known == null || known.version() != version) {
            Set<Topic> patterns = registry.patterns.covering(address());
            patterns.remove(this);
            known = new Reach(version, List.copyOf(patterns), registry.virtualTopics.copiesOf(address()));
            reach = known;
        }
        return known;
    }

    boolean isPattern() {
        return address().isWildcard() || address().isComposite();
    }

    /** The inboxes of all who want the message, through patterns too. */
    List<Inbox> inboxesFor(Envelope message, Origin origin) {
        List<Inbox> inboxes = new ArrayList<>(subscriptions().size());
        collect(message, origin, inboxes);
        for (Topic pattern : reach().patterns()) {
            pattern.collect(message, origin, inboxes);
        }
        return inboxes;
    }

    private void collect(Envelope message, Origin origin, List<Inbox> into) {
        for (Subscription subscription : subscriptions()) {
            if (subscription.wants(message, origin)) {
                into.add(subscription.inbox());
            }
        }
    }

    @Override
    void stage(Transfer transfer, Placement routed) {
        Origin publisher = routed.publisher();
        Placement placement = publisher == null || recent == null
                ? routed
                : registry.retroactiveJoin.publish(routed.message(), this, recent, publisher, transfer);
        if (publisher == null || order == null) {
            super.stage(transfer, placement);
            return;
        }
        PublishOrder.Turn turn = order.nextTurn(context().storage()::nextKey);
        transfer.onEnd(turn);
        transfer.stage(placement, turn.key, turn);
    }

    @Override
    public synchronized void published(long bytes) {
        own.arrived(bytes);
    }

    /** Closes a subscription, and keeps what it counted. */
    void unsubscribe(Subscription subscription) {
        subscription.inbox().close();
        subscription.releaseCharge();
        QueueCounters last = subscription.inbox().queue().counters();
        last.size = 0;
        last.inFlight = 0;
        synchronized (this) {
            snapshot = null;
            own.addSubscription(last);
            endedCount += subscription.ended ? 0 : 1;
            subscription.ended = true;
            if (2 * endedCount >= subscriptions.size()) {
                forgetEnded();
            }
        }
        touch();
    }

    @Override
    public List<Inbox> inboxes() {
        return subscriptions().stream().map(Subscription::inbox).toList();
    }

    @Override
    public QueueCounters counters() {
        QueueCounters counters = new QueueCounters();
        synchronized (this) {
            counters.add(own);
        }
        for (Subscription subscription : subscriptions()) {
            counters.addSubscription(subscription.inbox().queue().counters());
        }
        return counters;
    }

    @Override
    void close() {
        if (recent != null) {
            recent.close();
        }
        Holder remembered = holder;
        if (remembered != null) {
            context().storage().store().defer(List.of(new Change.Drop(remembered)));
        }
    }
}
