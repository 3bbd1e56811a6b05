package io.saddlebag.internal.connection;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.ConnectionInfo;
import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.config.Address;
import io.saddlebag.config.BrokerSettings;
import io.saddlebag.internal.client.ClientConsumer;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Prefetcher;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.SubscriptionTerms;
import io.saddlebag.internal.destination.Destinations;
import io.saddlebag.internal.destination.QueueDestination;
import io.saddlebag.internal.destination.Router;
import io.saddlebag.internal.destination.Subscription;
import io.saddlebag.internal.destination.Subscriptions;
import io.saddlebag.internal.limits.Footprint;
import io.saddlebag.internal.message.HeapSize;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.MessageQueue;
import io.saddlebag.internal.queue.QueueConsumer;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.time.Timer;
import io.saddlebag.internal.view.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes messages from the queues and the subscription that its destination stands for. */
final class LocalConsumer implements ClientConsumer {
    /** With what JMS or a wire protocol keeps for it. */
    private static final int BYTES = 1024;

    private static final int BYTES_PER_INBOX = 256;

    private final Footprint footprint;
    private final Destinations destinations;
    private final Subscriptions subscriptions;
    private final Router router;
    private final Events events;
    private final LocalClient connection;
    private final String id;
    private final ConsumerOptions options;
    private final Signal signal;
    private final @Nullable Selector selector;
    /** Null if there is just one inbox. */
    private final @Nullable ReadyInboxes readyInboxes;

    /** Immutable if there is just one inbox, which takes much less room. */
    private volatile Map<Inbox, QueueConsumer> attached = Map.of();

    private List<Destinations.Watcher> watchers = List.of();

    @GuardedBy("this")
    private boolean closed;

    /** The thread that polled last. It is only compared with a sender, which sees its own write. */
    private @Nullable Thread poller;

    // Set by open().
    private @Nullable MessageQueue soleQueue;
    private @Nullable QueueConsumer soleConsumer;
    private @Nullable Subscription subscription;

    @GuardedBy("this")
    private @Nullable SlowConsumerWatch watch;

    private record Figures(
            String id,
            ConnectionInfo connection,
            Address destination,
            Optional<String> subscriptionName,
            Optional<String> selector,
            boolean durable,
            boolean exclusive,
            boolean retroactive,
            boolean noLocal,
            int priority,
            int prefetchSize,
            long pendingCount,
            long dispatchCount,
            long inFlightCount,
            long acknowledgedCount)
            implements ConsumerFigures {}

    LocalConsumer(
            Destinations destinations,
            Subscriptions subscriptions,
            Router router,
            Events events,
            LocalClient connection,
            String id,
            ConsumerOptions options,
            Signal signal) {
        this.destinations = destinations;
        this.subscriptions = subscriptions;
        this.router = router;
        this.events = events;
        this.connection = connection;
        this.id = id;
        this.options = takesTurns(connection, options) ? options.asExclusive() : options;
        this.signal = signal;
        Address address = options.destination();
        selector = options.selector() == null ? null : destinations.compile(options.selector());
        if (address.isComposite() || (address.isQueue() && address.isWildcard())) {
            attached = new ConcurrentHashMap<>();
            watchers = new ArrayList<>(1);
            readyInboxes = new ReadyInboxes(signal, attached);
        } else {
            readyInboxes = null;
        }
        footprint = connection.footprint(
                "consumer", BYTES + HeapSize.ofText(address.name()) + HeapSize.ofSelector(options.selector()));
    }

    /** Of the replicas' consumers of a durable subscription that is not shared, one is served and the others wait. */
    private static boolean takesTurns(LocalClient connection, ConsumerOptions options) {
        return options.durable() && !options.shared() && connection.isReplicated();
    }

    void open() {
        List<Address> members = options.destination().members();
        List<Address> topics = new ArrayList<>(members.size());
        List<Address> queues = new ArrayList<>(members.size());
        for (Address member : members) {
            (member.isTopic() ? topics : queues).add(member);
        }
        if (options.subscriptionName() != null && !queues.isEmpty()) {
            footprint.release();
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION, "A subscription needs a topic, not " + queues.get(0));
        }
        try {
            if (!topics.isEmpty()) {
                subscribe(topics);
            }
            for (Address queue : queues) {
                takeFrom(queue);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Applies its destination's strategy for slow consumers, if it is remote and there is one. */
    synchronized void watchPace(BrokerSettings settings, Timer timer) {
        if (signal instanceof Prefetcher prefetcher) {
            Address address = options.destination().members().get(0);
            watch = settings.policyFor(address)
                    .slowConsumerStrategy()
                    .map(strategy -> SlowConsumerWatch.start(strategy, timer, address, prefetcher, this::counts))
                    .orElse(null);
        }
    }

    /** One subscription serves all the topics, so a message that matches two of them comes once. */
    private void subscribe(List<Address> topics) {
        Address topic = topics.size() == 1
                ? topics.get(0)
                : Address.topic(topics.stream()
                        .map(member -> member.isTemporary() ? member.toString() : member.name())
                        .collect(Collectors.joining(",")));
        String name = options.subscriptionName() == null ? id : options.subscriptionName();
        SubscriptionTerms terms = new SubscriptionTerms(
                topic,
                connection.clientId(),
                name,
                options.selector(),
                options.durable(),
                options.shared(),
                options.noLocal(),
                options.durable() && connection.clientId() != null
                        ? connection.rights().user()
                        : null);
        Subscription existing = subscriptions.find(connection.clientId(), name);
        if (existing == null
                || HeapSize.ofSelector(terms.selector())
                        > HeapSize.ofSelector(existing.terms().selector())) {
            destinations.checkRoomForAnother("a subscription to ", topic);
        }
        subscription = takesTurns(connection, options)
                ? subscriptions.joinInTurn(terms, connection.id(), options)
                : subscriptions.join(terms, connection.id(), options);
        attach(subscription.inbox(), null);
    }

    private void takeFrom(Address address) {
        if (!address.isWildcard()) {
            destinations.checkRoomFor(address);
            destinations.with(address, queue -> attach(((QueueDestination) queue).inbox(), selector));
            return;
        }
        if (router.isVirtualConsumer(address)) {
            connection.rights().checkCreate(address);
            if (!destinations.exists(address)) {
                destinations.checkRoomForAnother("", address);
            }
            destinations.open(address);
        }
        Destinations.Watcher watcher = new Destinations.Watcher() {
            @Override
            public Address pattern() {
                return address;
            }

            @Override
            public void found(QueueDestination queue) {
                attach(queue.inbox(), selector);
            }
        };
        watchers.add(watcher);
        destinations.watch(watcher);
    }

    @CanIgnoreReturnValue
    private QueueConsumer attach(Inbox inbox, @Nullable Selector filter) {
        ReadyInboxes shared = readyInboxes;
        QueueConsumer consumer =
                new QueueConsumer(id, options, filter, shared == null ? signal : () -> shared.wake(inbox));
        consumer.setConnectionPolicy(
                connection.redeliveryPolicy(inbox.destination().address()));
        if (signal instanceof Prefetcher) {
            consumer.setPrefetching(options.selector());
        }
        if (shared == null) {
            attached = Map.of(inbox, consumer);
            soleQueue = inbox.queue();
            soleConsumer = consumer;
        } else if (attached.putIfAbsent(inbox, consumer) != null) {
            return consumer;
        }
        footprint.grow(BYTES_PER_INBOX);
        inbox.queue().attach(consumer);
        if (shared != null) {
            shared.wake(inbox);
        }
        return consumer;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public @Nullable Delivery poll(boolean wait) {
        if (!connection.isOpen()) {
            return null;
        }
        poller = Thread.currentThread();
        if (readyInboxes != null) {
            return readyInboxes.poll(wait);
        }
        return requireNonNull(soleQueue).poll(requireNonNull(soleConsumer), wait);
    }

    @Override
    public void stopWaiting() {
        if (readyInboxes != null) {
            readyInboxes.stopWaiting();
        } else {
            requireNonNull(soleQueue).stopWaiting(requireNonNull(soleConsumer));
        }
    }

    @Override
    public boolean wasTurnedAway() {
        return soleConsumer != null
                ? soleConsumer.wasTurnedAway()
                : attached.values().stream().anyMatch(QueueConsumer::wasTurnedAway);
    }

    @Override
    public void skipTurn() {
        attached.values().forEach(QueueConsumer::skipTurn);
    }

    @Override
    public long size() {
        if (soleQueue != null) {
            return soleQueue.size();
        }
        return attached.keySet().stream()
                .mapToLong(inbox -> inbox.queue().size())
                .sum();
    }

    @Override
    public long dequeued() {
        return attached.keySet().stream()
                .mapToLong(inbox -> inbox.queue().counters().dequeued)
                .sum();
    }

    @Override
    public boolean isWaiting() {
        if (readyInboxes != null) {
            return readyInboxes.isWaiting();
        }
        return requireNonNull(soleQueue).isWaiting(requireNonNull(soleConsumer));
    }

    // Synchronized so that a connection's close does not overtake one that is under way.
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        footprint.release();
        if (watch != null) {
            watch.stop();
        }
        watchers.forEach(destinations::unwatch);
        attached.forEach((inbox, consumer) -> {
            inbox.destination().touch();
            inbox.queue().detach(consumer);
        });
        if (subscription != null) {
            subscriptions.leave(subscription, connection.id());
        }
        connection.forget(this);
        events.tell(BrokerEvent.Type.CONSUMERS_CHANGED, options.destination(), id);
    }

    /** Closes it as the broker stops, and adds what it has not settled. What it was attached to goes with the broker. */
    synchronized void halt(List<Claim> unsettled) {
        closed = true;
        if (soleQueue != null) {
            unsettled.addAll(soleQueue.halt(requireNonNull(soleConsumer)));
        } else {
            attached.forEach((inbox, consumer) -> unsettled.addAll(inbox.queue().halt(consumer)));
        }
    }

    /** Which of a remote client's threads has a message is not known, so any may. */
    boolean deliversTo(Thread thread) {
        return !options.inJvm() || thread.equals(poller);
    }

    void addUnsettledTo(List<Claim> unsettled) {
        attached.forEach((inbox, consumer) -> unsettled.addAll(inbox.queue().claims(consumer)));
    }

    boolean isSettled() {
        for (Map.Entry<Inbox, QueueConsumer> each : attached.entrySet()) {
            if (each.getKey().queue().counts(each.getValue()).inFlight() > 0) {
                return false;
            }
        }
        return true;
    }

    /** Summed over its inboxes. */
    QueueConsumer.Counts counts() {
        return attached.entrySet().stream()
                .map(each -> each.getKey().queue().counts(each.getValue()))
                .reduce(new QueueConsumer.Counts(0, 0, 0, 0), QueueConsumer.Counts::plus);
    }

    ConsumerFigures describe(ConnectionInfo info) {
        QueueConsumer.Counts counts = counts();
        return new Figures(
                id,
                info,
                options.destination(),
                Optional.ofNullable(options.subscriptionName()),
                Optional.ofNullable(options.selector()),
                options.durable(),
                options.exclusive(),
                options.retroactive(),
                options.noLocal(),
                options.priority(),
                options.prefetchSize(),
                counts.pending(),
                counts.dispatched(),
                counts.inFlight(),
                counts.acknowledged());
    }
}
