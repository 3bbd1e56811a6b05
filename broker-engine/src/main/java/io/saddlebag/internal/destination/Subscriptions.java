package io.saddlebag.internal.destination;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.DestinationPolicy;
import io.saddlebag.config.DurableSubscription;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.commit.Holders;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.InboxContext;
import io.saddlebag.internal.commit.SubscriptionTerms;
import io.saddlebag.internal.queue.MessageQueue;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.selector.Selectors;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.time.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Makes, finds and ends subscriptions, by the rules of JMS for sharing and changing them. Guarded by its own lock. */
public final class Subscriptions {
    private static final int ACTIVEMQ_TOPIC_PREFETCH = Short.MAX_VALUE;

    private final Destinations destinations;
    private final InboxContext context;

    @GuardedBy("this")
    private final Map<Name, Subscription> byName = new HashMap<>();

    /** Durable subscriptions, shared or not, have one space of names and all others another. */
    private record Name(boolean durable, @Nullable String clientId, String name) {
        static Name of(SubscriptionTerms terms) {
            return new Name(terms.durable(), terms.clientId(), terms.name());
        }

        // Written out because the generated ones cost tens of milliseconds at first use.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Name that
                    && durable == that.durable
                    && Objects.equals(clientId, that.clientId)
                    && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return 31 * Objects.hashCode(clientId) + name.hashCode();
        }
    }

    public Subscriptions(Destinations destinations) {
        this.destinations = destinations;
        this.context = destinations.context;
    }

    public synchronized List<Subscription> all() {
        return List.copyOf(byName.values());
    }

    /** Finds a subscription of any kind, a durable one first. */
    public synchronized @Nullable Subscription find(@Nullable String clientId, String name) {
        Subscription durable = findDurable(clientId, name);
        return durable != null ? durable : byName.get(new Name(false, clientId, name));
    }

    public synchronized @Nullable Subscription findDurable(@Nullable String clientId, String name) {
        return byName.get(new Name(true, clientId, name));
    }

    /** Makes a subscription that the settings list. One that is there keeps its terms, which its consumer may have set. */
    public synchronized void declare(DurableSubscription declared) {
        SubscriptionTerms terms = new SubscriptionTerms(
                declared.topic(),
                declared.clientId().orElse(null),
                declared.name(),
                declared.selector().orElse(null),
                true,
                declared.shared(),
                false,
                null);
        Subscription existing = byName.get(Name.of(terms));
        if (existing == null) {
            leave(join(terms, null, ConsumerOptions.from(terms.topic()).build()));
        } else if (!existing.terms().topic().equals(terms.topic())
                || !Objects.equals(existing.terms().selector(), terms.selector())) {
            LoggerFactory.getLogger(Subscriptions.class)
                    .warn(
                            "The {} has another topic or selector than is declared, and keeps its own. A consumer can"
                                    + " change them, or you can remove the subscription",
                            existing.inbox());
        }
    }

    private boolean isDeclared(SubscriptionTerms terms) {
        return destinations.settings.durableSubscriptions().stream()
                .anyMatch(declared -> declared.name().equals(terms.name())
                        && Objects.equals(declared.clientId().orElse(null), terms.clientId()));
    }

    /** Counts one more consumer on the subscription with these terms, making, amending or replacing it as needed. */
    public Subscription join(SubscriptionTerms terms, @Nullable String connectionId, ConsumerOptions options) {
        List<RetroactiveJoin.Missed> missed = new ArrayList<>(0);
        return caughtUp(enter(terms, connectionId, options, missed), missed);
    }

    /**
     * Like {@link #join}, but it may line up behind other connections that joined in this way. If it keeps the backlog it
     * may ask for another selector, as a new release of a route does, which applies once its turn comes.
     */
    public Subscription joinInTurn(SubscriptionTerms terms, String connectionId, ConsumerOptions options) {
        List<RetroactiveJoin.Missed> missed = new ArrayList<>(0);
        return caughtUp(lineUp(terms, connectionId, options, missed), missed);
    }

    private synchronized Subscription lineUp(
            SubscriptionTerms terms,
            String connectionId,
            ConsumerOptions options,
            List<RetroactiveJoin.Missed> missed) {
        Subscription existing = byName.get(Name.of(terms));
        if (existing != null
                && existing.turns != null
                && !existing.turns.containsKey(connectionId)
                && (existing.terms().equals(terms)
                        || (options.keepBacklog() && existing.terms().topic().equals(terms.topic())))) {
            existing.turns.put(connectionId, terms);
            existing.consumers++;
            return existing;
        }
        Subscription entered = enter(terms, connectionId, options, missed);
        entered.turns = new LinkedHashMap<>(Map.of(connectionId, terms));
        return entered;
    }

    private Subscription caughtUp(Subscription subscription, List<RetroactiveJoin.Missed> missed) {
        if (!missed.isEmpty()) {
            try {
                destinations.retroactiveJoin.catchUp(subscription, missed);
            } catch (RuntimeException e) {
                undoJoin(subscription);
                throw e;
            }
        }
        return subscription;
    }

    /** Even a durable one goes, or the next attempt would find it there and not catch up. */
    private synchronized void undoJoin(Subscription created) {
        if (--created.consumers == 0) {
            end(created);
        }
    }

    /** Fills {@code missed} if it makes a retroactive subscription. */
    private synchronized Subscription enter(
            SubscriptionTerms terms,
            @Nullable String connectionId,
            ConsumerOptions options,
            List<RetroactiveJoin.Missed> missed) {
        Selector selector = selectorOf(terms);
        if (terms.durable() && terms.topic().isTemporary()) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION,
                    "A durable subscription cannot be made to the temporary " + terms.topic());
        }
        Subscription subscription = byName.get(Name.of(terms));
        if (subscription != null) {
            subscription.passTo(terms.owner());
            checkMayJoin(subscription, terms, options.keepBacklog());
            if (!subscription.terms().equals(terms)) {
                if (options.keepBacklog() && subscription.terms().topic().equals(terms.topic())) {
                    subscription.amend(terms, selector);
                } else {
                    end(subscription);
                    subscription = null;
                }
            }
        }
        if (subscription == null) {
            subscription = create(terms, selector, connectionId, options, missed);
        }
        subscription.consumers++;
        subscription.cancelAbandonment();
        return subscription;
    }

    private @Nullable Selector selectorOf(SubscriptionTerms terms) {
        return terms.selector() == null ? null : destinations.compile(terms.selector());
    }

    private static void checkMayJoin(Subscription existing, SubscriptionTerms terms, boolean keepBacklog) {
        String problem = null;
        if (existing.terms().shared() != terms.shared() && (existing.consumers > 0 || !keepBacklog)) {
            problem = existing.terms().shared() ? "is shared" : "is not shared";
        } else if (existing.consumers > 0 && !terms.shared()) {
            problem = "has a consumer already, and is not shared";
        } else if (existing.consumers > 0 && !existing.terms().equals(terms)) {
            problem = "has consumers, so its topic and selector cannot change";
        } else if (keepBacklog && !existing.terms().topic().equals(terms.topic())) {
            long backlog = existing.inbox().queue().size();
            if (backlog > 0) {
                problem = "still holds " + backlog + " messages of "
                        + existing.terms().topic() + ", which a change to " + terms.topic()
                        + " would delete. Consume them first, remove the subscription, or use another name";
            }
        }
        if (problem != null) {
            throw new BrokerException(
                    BrokerException.Reason.IN_USE, "The subscription " + terms.name() + " " + problem);
        }
    }

    public synchronized void leave(Subscription subscription, String connectionId) {
        leave(subscription);
        Map<String, SubscriptionTerms> turns = subscription.turns;
        if (turns == null) {
            return;
        }
        turns.remove(connectionId);
        if (turns.isEmpty()) {
            subscription.turns = null;
            return;
        }
        SubscriptionTerms next = turns.values().iterator().next();
        try {
            if (!next.equals(subscription.terms())) {
                subscription.amend(next, selectorOf(next));
            }
        } catch (BrokerException e) {
            LoggerFactory.getLogger(Subscriptions.class)
                    .warn("The {} keeps the selector of its last consumer: {}", subscription.inbox(), e.getMessage());
        }
    }

    public synchronized void leave(Subscription subscription) {
        if (--subscription.consumers > 0) {
            return;
        }
        if (subscription.terms().durable()) {
            awaitAbandonment(subscription);
        } else {
            end(subscription);
        }
    }

    public void removeDurable(@Nullable String clientId, String name) {
        removeDurable(clientId, name, null);
    }

    /** With a count, it is {@code IN_USE} unless just that many messages have arrived. */
    public synchronized void removeDurable(@Nullable String clientId, String name, @Nullable Long ifEnqueued) {
        Subscription subscription = findDurable(clientId, name);
        if (subscription == null) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION,
                    "There is no durable subscription " + name
                            + (clientId == null ? "" : " for the client id " + clientId));
        }
        if (subscription.consumers > 0) {
            throw new BrokerException(
                    BrokerException.Reason.IN_USE, "The subscription " + name + " has consumers; close them first");
        }
        if (ifEnqueued != null) {
            closeIfNoneArrived(subscription.inbox().queue(), ifEnqueued);
        }
        end(subscription);
    }

    /** Under the queue's lock, so a message is either counted or published after the subscription has ended. */
    private static void closeIfNoneArrived(MessageQueue queue, long enqueued) {
        synchronized (queue) {
            if (queue.counters().enqueued != enqueued) {
                throw Destinations.messagesArrived();
            }
            queue.close();
        }
    }

    /** Removes a destination with its messages and subscriptions; {@code IN_USE} if it has consumers. */
    public void removeWithDestination(Destination destination) {
        removeWithDestination(destination, null);
    }

    /** With a count, it is also {@code IN_USE} unless just that many messages have arrived. */
    public synchronized void removeWithDestination(Destination destination, @Nullable Long ifEnqueued) {
        List<Inbox> inboxes = destination.inboxes();
        if (ifEnqueued == null) {
            close(destination);
        } else {
            destinations.ifNoneArrived(destination, ifEnqueued, () -> close(destination));
        }
        inboxes.forEach(Inbox::confirmClosed);
    }

    private synchronized void close(Destination destination) {
        if (destination instanceof Topic topic) {
            if (topic.subscriptions().stream().anyMatch(subscription -> subscription.consumers > 0)) {
                throw new BrokerException(BrokerException.Reason.IN_USE, topic + " has consumers; close them first");
            }
            topic.subscriptions().forEach(this::close);
        }
        destinations.remove(destination);
    }

    public synchronized Subscription restore(Holder holder) {
        SubscriptionTerms terms = Holders.terms(holder);
        Selector selector =
                terms.selector() == null ? null : Selectors.compileStored(terms.selector(), destinations.settings);
        Topic topic = (Topic) destinations.open(terms.topic());
        Subscription subscription = new Subscription(terms, topic, holder, selector, null);
        topic.subscribe(subscription);
        byName.put(Name.of(terms), subscription);
        awaitAbandonment(subscription);
        return subscription;
    }

    @GuardedBy("this")
    private Subscription create(
            SubscriptionTerms terms,
            @Nullable Selector selector,
            @Nullable String connectionId,
            ConsumerOptions options,
            List<RetroactiveJoin.Missed> missed) {
        Holder holder = Holders.ofSubscription(context.storage().nextKey(), terms);
        if (terms.durable() && context.storage().hasDisk()) {
            context.storage().store().commit(List.of(new Change.Declare(holder)));
        }
        Topic topic = (Topic) destinations.openPinned(terms.topic());
        try {
            Subscription subscription = new Subscription(terms, topic, holder, selector, connectionId);
            if (!terms.durable()) {
                subscription.inbox().limitPending(pendingLimit(topic.policy(), options));
            }
            if (options.retroactive() || topic.policy().subscriptionRecovery().alwaysRetroactive()) {
                missed.addAll(destinations.retroactiveJoin.add(subscription));
            } else {
                topic.subscribe(subscription);
            }
            byName.put(Name.of(terms), subscription);
            return subscription;
        } finally {
            topic.unpin();
        }
    }

    /** A remote consumer holds its prefetch itself. One in the JVM has no buffer, so that much more may wait here. */
    private static long pendingLimit(DestinationPolicy policy, ConsumerOptions options) {
        if (policy.pendingMessageLimit().isEmpty()) {
            return Long.MAX_VALUE;
        }
        long limit = policy.pendingMessageLimit().getAsInt();
        if (!options.inJvm() || !policy.pendingLimitIsBeyondPrefetch()) {
            return limit;
        }
        boolean chosen = options.prefetchSize() != ConsumerOptions.DEFAULT_PREFETCH;
        return limit + (chosen ? options.prefetchSize() : policy.topicPrefetch().orElse(ACTIVEMQ_TOPIC_PREFETCH));
    }

    private synchronized void end(Subscription subscription) {
        close(subscription);
        subscription.inbox().confirmClosed();
    }

    /** Does not wait for the store. */
    private synchronized void close(Subscription subscription) {
        Topic topic = subscription.topic();
        topic.unsubscribe(subscription);
        byName.remove(Name.of(subscription.terms()));
        subscription.cancelAbandonment();
        if (topic.isPattern() && !topic.hasSubscriptions() && topic.holder == null) {
            destinations.remove(topic);
        }
        context.events().tell(BrokerEvent.Type.CONSUMERS_CHANGED, topic.address(), "");
    }

    @GuardedBy("this")
    private void awaitAbandonment(Subscription subscription) {
        Optional<Duration> timeout = destinations.settings.offlineDurableSubscriberTimeout();
        if (timeout.isPresent() && !isDeclared(subscription.terms())) {
            long time = Timer.plus(context.timer().steady(), timeout.get().toMillis());
            AtomicReference<Timer.Alarm> alarm = new AtomicReference<>();
            alarm.set(context.timer()
                    .atSteady(time, () -> context.timer().runBlocking(() -> removeAbandoned(subscription, alarm))));
            subscription.abandonment = alarm.get();
        }
    }

    /** An alarm cannot be cancelled once it waits for the lock, and the subscriber may come and go meanwhile. */
    private synchronized void removeAbandoned(Subscription subscription, AtomicReference<Timer.Alarm> alarm) {
        if (Objects.equals(subscription.abandonment, alarm.get())) {
            LoggerFactory.getLogger(Subscriptions.class)
                    .info(
                            "Removing the {} with {} messages: it has been offline too long",
                            subscription.inbox(),
                            subscription.inbox().queue().size());
            end(subscription);
        }
    }
}
