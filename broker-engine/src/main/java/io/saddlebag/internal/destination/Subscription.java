package io.saddlebag.internal.destination;

import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.Origin;
import io.saddlebag.internal.commit.SubscriptionTerms;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.HeapSize;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.time.Timer;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A standing wish for a topic's messages, and the queue in which they wait for its consumers. */
public final class Subscription {
    private final Topic topic;
    private final @Nullable String connectionId;
    private final Inbox inbox;

    private volatile SubscriptionTerms terms;
    private volatile @Nullable Selector selector;

    // Guarded by the Subscriptions lock.
    int consumers;
    /** If its consumers take turns, the terms that each asked for, by connection id. The first is being served. */
    @Nullable
    Map<String, SubscriptionTerms> turns;

    Timer.@Nullable Alarm abandonment;

    private long chargedBytes;

    /** Guarded by its topic's lock. */
    boolean ended;

    Subscription(
            SubscriptionTerms terms,
            Topic topic,
            Holder holder,
            @Nullable Selector selector,
            @Nullable String connectionId) {
        this.terms = terms;
        this.topic = topic;
        this.selector = selector;
        this.connectionId = connectionId;
        this.inbox = new Inbox(topic.context(), topic, holder, terms.durable(), terms);
        charge(terms);
    }

    private void charge(SubscriptionTerms current) {
        chargedBytes = Destinations.IDLE_BYTES
                // Each name is in the terms and in the holder.
                + 2 * (HeapSize.ofText(current.name()) + HeapSize.ofText(current.clientId()))
                + HeapSize.ofSelector(current.selector());
        topic.registry.define(chargedBytes);
    }

    void releaseCharge() {
        topic.registry.definitions.release(chargedBytes);
        chargedBytes = 0;
    }

    public SubscriptionTerms terms() {
        return terms;
    }

    public Topic topic() {
        return topic;
    }

    public Inbox inbox() {
        return inbox;
    }

    /** Changes which of the topic's messages it gets from now on. Those that it has stay. */
    void amend(SubscriptionTerms newTerms, @Nullable Selector newSelector) {
        inbox.redefine(newTerms);
        terms = newTerms;
        selector = newSelector;
        releaseCharge();
        charge(newTerms);
    }

    /** Gives it a new owner, who has been found to have the right. */
    void passTo(@Nullable String owner) {
        if (!Objects.equals(terms.owner(), owner)) {
            amend(terms.ownedBy(owner), selector);
        }
    }

    void cancelAbandonment() {
        if (abandonment != null) {
            abandonment.cancel();
            abandonment = null;
        }
    }

    boolean wants(Envelope message, Origin origin) {
        Selector filter = selector;
        return !(terms.noLocal() && isLocal(origin)) && (filter == null || filter.matches(message, 1));
    }

    private boolean isLocal(Origin origin) {
        if (terms.durable()) {
            return origin.clientId() != null && origin.clientId().equals(terms.clientId());
        }
        return origin.connectionId() != null && origin.connectionId().equals(connectionId);
    }
}
