package io.saddlebag.internal.admin;

import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerFigures;
import io.saddlebag.admin.BrokerListener;
import io.saddlebag.admin.BrokerState;
import io.saddlebag.admin.ConnectionInfo;
import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.admin.DestinationFigures;
import io.saddlebag.admin.InDoubtTransaction;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.admin.Progress;
import io.saddlebag.admin.QueueAdmin;
import io.saddlebag.admin.ScheduleAdmin;
import io.saddlebag.admin.StoreFile;
import io.saddlebag.admin.SubscriptionFigures;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.jms.EarlierCommits;
import io.saddlebag.internal.commit.SubscriptionTerms;
import io.saddlebag.internal.destination.Destination;
import io.saddlebag.internal.destination.Destinations;
import io.saddlebag.internal.destination.Subscription;
import io.saddlebag.internal.destination.Subscriptions;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.IdSource;
import io.saddlebag.internal.message.PropertyMap;
import io.saddlebag.internal.time.Timer;
import io.saddlebag.internal.transaction.Verdict;
import io.saddlebag.internal.view.Events;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The admin API of one broker. It asks for the active broker at each call, and so outlives a restart. */
public final class Admin implements BrokerAdmin {
    private final String name;
    private final Supplier<BrokerState> state;
    private final Supplier<ActiveBroker> active;
    private final Events events;
    private final Audit audit;

    /** The supplier of the active broker throws {@code UNAVAILABLE} while there is none. */
    public Admin(String name, Supplier<BrokerState> state, Supplier<ActiveBroker> active, Events events, String actor) {
        this.name = name;
        this.state = state;
        this.active = active;
        this.events = events;
        this.audit = new Audit(actor);
    }

    @Override
    public BrokerAdmin as(String actor) {
        return new Admin(name, state, active, events, actor);
    }

    @Override
    public String brokerName() {
        return name;
    }

    @Override
    public BrokerState state() {
        return state.get();
    }

    @Override
    public BrokerFigures figures() {
        return FiguresCollector.of(active.get());
    }

    @Override
    public List<DestinationFigures> destinations() {
        ActiveBroker broker = active.get();
        return broker.destinations().all().stream()
                .sorted(Comparator.comparing(Destination::address))
                .map(destination -> FiguresCollector.of(destination, broker))
                .toList();
    }

    @Override
    public Optional<DestinationFigures> destination(Address address) {
        ActiveBroker broker = active.get();
        return Optional.ofNullable(broker.destinations().find(address))
                .map(destination -> FiguresCollector.of(destination, broker));
    }

    @Override
    public Optional<SubscriptionFigures> durableSubscription(@Nullable String clientId, String name) {
        ActiveBroker broker = active.get();
        return Optional.ofNullable(broker.subscriptions().findDurable(clientId, name))
                .map(subscription -> FiguresCollector.of(subscription, broker));
    }

    @Override
    public List<SubscriptionFigures> subscriptions() {
        ActiveBroker broker = active.get();
        return broker.subscriptions().all().stream()
                .sorted(Comparator.comparing(
                        Subscription::terms,
                        Comparator.comparing(SubscriptionTerms::topic).thenComparing(SubscriptionTerms::name)))
                .map(subscription -> FiguresCollector.of(subscription, broker))
                .toList();
    }

    @Override
    public List<ConsumerFigures> consumers() {
        return active.get().connections().describeConsumers();
    }

    @Override
    public List<ConnectionInfo> connections() {
        return active.get().connections().describe();
    }

    @Override
    public List<StoreFile> storeFiles() {
        return active.get().storage().store().files();
    }

    @Override
    public void backup(Path target) {
        new Backup(active.get().storage().store(), target, audit).run();
    }

    @Override
    public Progress startBackup(Path target) {
        return new Backup(active.get().storage().store(), target, audit).start(name);
    }

    @Override
    public QueueAdmin queue(Address address) {
        if (!address.isQueue()) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION,
                    address + " is not a queue; a topic's messages wait in its subscriptions");
        }
        return new InboxAdmin(
                active,
                broker -> broker.destinations().require(address).inboxes().get(0),
                audit);
    }

    @Override
    public QueueAdmin subscription(@Nullable String clientId, String subscriptionName) {
        return new InboxAdmin(
                active,
                broker -> {
                    Subscription subscription = broker.subscriptions().find(clientId, subscriptionName);
                    if (subscription == null) {
                        throw new BrokerException(
                                BrokerException.Reason.INVALID_DESTINATION,
                                "There is no " + describe(clientId, subscriptionName));
                    }
                    return subscription.inbox();
                },
                audit);
    }

    @Override
    public ScheduleAdmin schedules() {
        return new AuditedSchedules(active, audit);
    }

    @Override
    public List<InDoubtTransaction> inDoubt() {
        return new InDoubtAdmin(active.get(), audit).list();
    }

    @Override
    public boolean commitInDoubt(String id) {
        return new InDoubtAdmin(active.get(), audit).decide(id, Verdict.COMMIT);
    }

    @Override
    public boolean rollBackInDoubt(String id) {
        return new InDoubtAdmin(active.get(), audit).decide(id, Verdict.ROLLBACK);
    }

    @Override
    public String send(Address to, NewMessage message) {
        EarlierCommits.await();
        try (Client client = active.get().connections().connectAsBroker("admin")) {
            long now = client.now();
            Envelope envelope = Envelope.builder(new IdSource().next(), to)
                    .body(Operation.body(message.body()))
                    .properties(PropertyMap.of(message.properties()))
                    .persistent(message.persistent())
                    .priority(message.priority())
                    .timestamp(now)
                    .expiration(
                            message.timeToLive().isZero()
                                    ? 0
                                    : Timer.plus(now, message.timeToLive().toMillis()))
                    .correlationId(message.correlationId().orElse(null))
                    .type(message.type().orElse(null))
                    .replyTo(message.replyTo().orElse(null))
                    .build();
            if (message.failIfNoSpace()) {
                client.createProducer(null).sendIfRoom(envelope);
            } else {
                client.createProducer(null).send(envelope);
            }
            audit.log("sent " + envelope);
            return envelope.id().toString();
        }
    }

    @Override
    public void createDestination(Address address) {
        if (address.isTemporary() || address.isComposite() || address.isWildcard()) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION,
                    "Only a plain queue or topic can be created, not " + address);
        }
        active.get().destinations().declare(address);
        audit.log("created " + address);
    }

    @Override
    public void removeDestination(Address address) {
        remove(address, null);
    }

    @Override
    public void removeDestination(Address address, long ifEnqueueCount) {
        remove(address, ifEnqueueCount);
    }

    private void remove(Address address, @Nullable Long ifEnqueued) {
        ActiveBroker broker = active.get();
        Destination destination = broker.destinations().require(address);
        long size = destination.counters().size;
        broker.subscriptions().removeWithDestination(destination, ifEnqueued);
        audit.log("removed " + address + " with " + size + " messages");
    }

    @Override
    public void createDurableSubscription(
            String clientId, String subscriptionName, Address topic, @Nullable String selector) {
        if (!topic.members().stream().allMatch(Address::isTopic)) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION, "A subscription needs a topic, not " + topic);
        }
        SubscriptionTerms terms = new SubscriptionTerms(
                topic,
                clientId,
                subscriptionName,
                selector == null || selector.isBlank() ? null : selector,
                true,
                false,
                false,
                null);
        Subscriptions subscriptions = active.get().subscriptions();
        Subscription existing = subscriptions.findDurable(clientId, subscriptionName);
        if (existing == null) {
            subscriptions.leave(subscriptions.join(
                    terms, null, ConsumerOptions.from(terms.topic()).build()));
            events.tell(BrokerEvent.Type.CONSUMERS_CHANGED, topic, "");
            audit.log("created the " + describe(clientId, subscriptionName) + " to " + topic);
        } else if (!existing.terms().ownedBy(null).equals(terms)) {
            throw new BrokerException(
                    BrokerException.Reason.IN_USE,
                    "The " + describe(clientId, subscriptionName) + " exists on other terms; remove it first");
        }
    }

    @Override
    public void removeDurableSubscription(@Nullable String clientId, String subscriptionName) {
        remove(clientId, subscriptionName, null);
    }

    @Override
    public void removeDurableSubscription(@Nullable String clientId, String subscriptionName, long ifEnqueueCount) {
        remove(clientId, subscriptionName, ifEnqueueCount);
    }

    private void remove(@Nullable String clientId, String subscriptionName, @Nullable Long ifEnqueued) {
        active.get().subscriptions().removeDurable(clientId, subscriptionName, ifEnqueued);
        audit.log("removed the " + describe(clientId, subscriptionName));
    }

    @Override
    public void resetCounters(Address pattern) {
        active.get().destinations().matching(pattern).forEach(Destination::resetCounters);
        audit.log("reset the counters of " + pattern);
    }

    @Override
    public void resetCounters() {
        Destinations destinations = active.get().destinations();
        destinations.all().forEach(Destination::resetCounters);
        destinations.resetPastCounters();
        audit.log("reset all counters");
    }

    @Override
    public Registration listen(BrokerListener listener) {
        return events.listen(listener);
    }

    private static String describe(@Nullable String clientId, String subscriptionName) {
        return "subscription " + subscriptionName + (clientId == null ? "" : " of " + clientId);
    }
}
