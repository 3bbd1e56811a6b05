package io.saddlebag.internal.connection;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.ConnectionInfo;
import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.config.Address;
import io.saddlebag.config.RedeliveryPolicy;
import io.saddlebag.config.RedeliveryPolicyMap;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientConsumer;
import io.saddlebag.internal.client.ClientOptions;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.PreparedTransactions;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.commit.Origin;
import io.saddlebag.internal.commit.Transfer;
import io.saddlebag.internal.destination.Destination;
import io.saddlebag.internal.destination.Subscription;
import io.saddlebag.internal.limits.Footprint;
import io.saddlebag.internal.message.HeapSize;
import io.saddlebag.internal.message.IdSource;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.queue.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One client's connection: what it has opened, and the settling of what it has received. */
final class LocalClient implements Client {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private static final int BYTES = 1536;

    private final Footprint footprint;
    private final ClientContext context;
    private final LocalClients connections;
    private final ClientOptions options;
    private final Rights rights;
    private final boolean listed;

    private final Membership membership;
    private final String id = IdSource.uniqueName();
    private final String namePrefix = id + ":";
    private final AtomicLong serials = new AtomicLong();
    private final long openedAt;

    private final Map<ClientProducer, LocalProducer> producers = new ConcurrentHashMap<>();
    /** By id, so that a walk meets them roughly in the order in which they lie in memory. */
    private final Map<String, LocalConsumer> consumers = new ConcurrentHashMap<>();

    private final LingeringConsumers lingering = new LingeringConsumers();
    /** Those that hold memory. */
    private final Set<LocalTransaction> transactions = ConcurrentHashMap.newKeySet();

    private final Set<Destination> temporaries = ConcurrentHashMap.newKeySet();

    private final Set<Footprint> reserved = ConcurrentHashMap.newKeySet();

    private volatile Origin origin;
    /** Why it can no longer be used. */
    private volatile @Nullable String ended;

    @GuardedBy("this")
    private boolean closed;

    private record Info(
            String id,
            Optional<String> clientId,
            Optional<String> user,
            String protocol,
            Optional<String> remoteAddress,
            Optional<String> replica,
            Instant opened)
            implements ConnectionInfo {}

    LocalClient(ClientContext context, LocalClients connections, ClientOptions options, Rights rights, boolean listed) {
        this.context = context;
        this.connections = connections;
        this.options = options;
        this.rights = rights;
        this.origin = new Origin(id, null, rights);
        this.listed = listed;

        this.membership = new Membership(context.sessions(), this);
        this.openedAt = context.transfers().timer().now();
        this.footprint = context.flow().footprint("connection", BYTES);
    }

    Footprint footprint(String what, long bytes) {
        return context.flow().footprint(what, bytes);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public long now() {
        return context.transfers().timer().now();
    }

    @Override
    public long maxMessageSize() {
        return context.settings().maxMessageSize();
    }

    @Override
    public @Nullable String clientId() {
        return origin.clientId();
    }

    @Override
    public synchronized void setClientId(String clientId) {
        if (clientId() != null) {
            throw new IllegalStateException("The connection has the client id " + clientId() + " already");
        }
        connections.claim(clientId, this);
        footprint.grow(HeapSize.ofText(clientId));
        origin = new Origin(id, clientId, rights);
    }

    @Override
    public ClientProducer createProducer(@Nullable Address destination) {
        checkOpen();
        LocalProducer producer = new LocalProducer(
                context.intake(), context.destinations(), context.flow(), context.transfers(), this, destination);
        producers.put(producer, producer);
        if (!isOpen()) {
            producer.close(); // The connection's close may have come too early to do so.
            checkOpen();
        }
        return producer;
    }

    /** This connection's open producer that a caller names. */
    LocalProducer producer(ClientProducer named) {
        LocalProducer producer = producers.get(named);
        if (producer == null) {
            checkOpen();
            throw LocalProducer.closedError();
        }
        return producer;
    }

    /** Whether each replica may have a connection like it, since they all run the same application. */
    boolean isReplicated() {
        return context.settings().replicas() && options.protocol().equals(ClientOptions.JMS);
    }

    /** A delivery is its own handle, since a table of those in flight would cost every receive an entry. */
    static Claim claimOf(Delivery delivery) {
        if (delivery instanceof Claim claim) {
            return claim;
        }
        throw new IllegalArgumentException("The delivery did not come from a broker in this JVM");
    }

    @Override
    public synchronized ClientConsumer createConsumer(ConsumerOptions wanted, ClientConsumer.Signal signal) {
        checkOpen();
        checkMayRead(wanted.destination());
        if (wanted.durable()) {
            checkMayChange(requireNonNull(wanted.subscriptionName()));
        }
        LocalConsumer consumer = new LocalConsumer(
                context.destinations(),
                context.subscriptions(),
                context.router(),
                context.events(),
                this,
                nextName(),
                wanted,
                signal);
        consumer.open();
        consumer.watchPace(context.settings(), context.transfers().timer());
        consumers.put(consumer.id(), consumer);
        context.events().tell(BrokerEvent.Type.CONSUMERS_CHANGED, wanted.destination(), consumer.id());
        return consumer;
    }

    @Override
    public Browser browse(Address queue, @Nullable String selector) {
        checkOpen();
        checkMayRead(queue);
        return new LocalBrowser(context.destinations(), context.transfers().timer(), this, queue, selector);
    }

    @Override
    public Reservation reserve(String what, long bytes) {
        Footprint charged = footprint(what, bytes);
        reserved.add(charged);
        if (!isOpen()) {
            charged.release(); // The connection's close may have come too early to do so.
        }
        return () -> {
            reserved.remove(charged);
            charged.release();
        };
    }

    @Override
    public Transaction begin() {
        checkOpen();
        return new LocalTransaction(context, this);
    }

    @Override
    public PreparedTransactions prepared() {
        return new LocalDecisions(context.stored(), this);
    }

    @Override
    public void joinSession(String sessionId, boolean resumed) {
        checkOpen();
        membership.join(sessionId, resumed);
    }

    @Override
    public void endSession() {
        membership.end();
    }

    @Override
    public void acknowledge(List<Delivery> deliveries) {
        try (Transfer transfer = context.transfers().begin()) {
            acknowledge(deliveries, transfer);
            transfer.commit();
        }
    }

    @Override
    public CompletableFuture<Void> acknowledgeAsync(List<Delivery> deliveries) {
        if (deliveries.isEmpty()) {
            return DONE;
        }
        try (Transfer transfer = context.transfers().begin()) {
            acknowledge(deliveries, transfer);
            return transfer.commitAsync();
        } catch (BrokerException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private void acknowledge(List<Delivery> deliveries, Transfer transfer) {
        checkOpen();

        for (Delivery delivery : deliveries) {
            Claim claim = claimOf(delivery);
            if (claim.settleAsConsumed()) {
                transfer.remove(claim, Outcome.CONSUMED);
            } else if (claim.isGivenUp() && ended != null) {
                checkOpen(); // A close got there first, so the message is not acknowledged.
            }
        }
    }

    @Override
    public void retry(List<Delivery> deliveries, Failure failure) {
        context.retries().fail(givenUp(deliveries), failure, false);
    }

    @Override
    public void reject(Delivery delivery, Failure failure) {
        context.retries().fail(givenUp(List.of(delivery)), failure, true);
    }

    @Override
    public void release(List<Delivery> deliveries, boolean seen) {
        context.retries().release(givenUp(deliveries), seen);
    }

    void commitFailed(List<Claim> claims, Throwable cause) {
        context.retries().commitFailed(claims, cause);
    }

    /** The size of the stored messages that the thread has received here and not yet settled. */
    long storedBytesInHand(Thread thread) {
        List<Claim> inHand = new ArrayList<>();
        for (LocalConsumer consumer : consumers.values()) {
            if (consumer.deliversTo(thread)) {
                consumer.addUnsettledTo(inHand);
            }
        }
        return inHand.stream()
                .filter(claim -> claim.entry().place() == Entry.Place.STORE)
                .mapToLong(Claim::size)
                .sum();
    }

    private static List<Claim> givenUp(List<? extends Delivery> deliveries) {
        List<Claim> claims = new ArrayList<>();
        for (Delivery delivery : deliveries) {
            Claim claim = claimOf(delivery);
            if (claim.settleAsGivenUp()) {
                claims.add(claim);
            }
        }
        return claims;
    }

    @Override
    public Address createTemporary(Address.Kind kind) {
        Address address = Address.of(kind, nextName());
        createTemporary(address);
        return address;
    }

    @Override
    public synchronized void createTemporary(Address address) {
        checkOpen();
        rights.checkCreate(address);
        checkMayTakeName(address);
        context.destinations().checkRoomFor(address);
        temporaries.add(context.destinations().createTemporary(address, id));
    }

    /**
     * Dead letter queues and advisory topics are named after their source, so a temporary destination could pass for a
     * lasting one. The names that clients generate all have a colon.
     */
    private void checkMayTakeName(Address temporary) {
        Address lasting = temporary.isQueue() ? Address.queue(temporary.name()) : Address.topic(temporary.name());
        if ((!lasting.name().contains(":") || context.destinations().exists(lasting))
                && !rights.include(Rights.Right.WRITE, lasting)) {
            throw rights.refusal("name a temporary destination after " + lasting);
        }
    }

    @Override
    public synchronized void deleteTemporary(Address address) {
        checkOpen();
        Destination destination = context.destinations().find(address);
        if (destination != null) {
            checkOwns(destination);
            context.subscriptions().removeWithDestination(destination);
            temporaries.remove(destination);
        }
    }

    @Override
    public void unsubscribe(String subscriptionName) {
        checkOpen();
        checkMayChange(subscriptionName);
        context.subscriptions().removeDurable(clientId(), subscriptionName);
    }

    /** To join, replace or remove a durable subscription, one needs to read its topic, and no other user may own it. */
    private void checkMayChange(String subscriptionName) {
        Subscription existing = context.subscriptions().findDurable(clientId(), subscriptionName);
        if (existing != null) {
            checkMayRead(existing.terms().topic());
            if (Rights.isAnother(context.settings().security(), existing.terms().owner(), rights.user())) {
                throw rights.refusal("use the subscription " + subscriptionName + ", which belongs to another user");
            }
        }
    }

    @Override
    public void checkMayRead(Address destination) {
        rights.checkRead(destination, context.destinations());
        for (Address member : destination.members()) {
            if (member.isTemporary()) {
                checkOwns(context.destinations().require(member));
            }
        }
    }

    private void checkOwns(Destination destination) {
        if (!id.equals(destination.owner())) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION, destination + " does not belong to this connection");
        }
    }

    @Override
    public Map<String, byte[]> state(String space) {
        return context.state().copyOf(space);
    }

    @Override
    public void close() {
        close(false);
    }

    private synchronized void close(boolean withBroker) {
        if (closed) {
            return;
        }
        closed = true;
        footprint.release();
        if (ended == null) {
            ended = "The connection is closed";
        }
        reserved.forEach(Footprint::release);
        producers.values().forEach(LocalProducer::close);
        transactions.forEach(LocalTransaction::discard);
        if (withBroker) {
            releaseUnsettled(LocalConsumer::halt);
        } else {
            // Given back first, or the heir to a group or an exclusive queue could take later messages ahead of them.
            releaseUnsettled(LocalConsumer::addUnsettledTo);
            consumers.values().forEach(LocalConsumer::close);
            releaseUnsettled(LocalConsumer::addUnsettledTo); // Whatever a poll that was under way has taken since.
            temporaries.forEach(context.subscriptions()::removeWithDestination);
        }
        connections.closed(this);
        membership.leave();
    }

    private void releaseUnsettled(BiConsumer<LocalConsumer, List<Claim>> collect) {
        // In this order, so that one that closes meanwhile is in either.
        List<Claim> unsettled = new ArrayList<>();
        consumers.values().forEach(consumer -> collect.accept(consumer, unsettled));
        lingering.all().forEach(consumer -> collect.accept(consumer, unsettled));
        context.retries().release(givenUp(unsettled), true);
    }

    void refuseUse(BrokerException cause) {
        if (ended == null) {
            ended = cause.getMessage();
        }
    }

    void lose(BrokerException cause, boolean withBroker) {
        try {
            close(withBroker);
            options.onLost().accept(cause);
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(LocalClient.class).warn("The connection {} did not end cleanly", id, e);
        }
    }

    @Nullable
    RedeliveryPolicy redeliveryPolicy(Address destination) {
        RedeliveryPolicyMap policies = options.redeliveryPolicies();
        return policies == null ? null : policies.policyFor(destination).orElse(null);
    }

    void checkOpen() {
        String reason = ended;
        if (reason != null) {
            throw new BrokerException(BrokerException.Reason.UNAVAILABLE, reason);
        }
    }

    boolean isOpen() {
        return ended == null;
    }

    private String nextName() {
        return namePrefix.concat(Long.toString(serials.incrementAndGet()));
    }

    @Override
    public Rights rights() {
        return rights;
    }

    @Override
    public Client onBehalfOf(@Nullable String user) {
        checkMayActForOthers();
        return withRights(Rights.ofUser(context.settings().security(), user)
                .orElseThrow(() -> new BrokerException(
                        BrokerException.Reason.UNAUTHENTICATED,
                        (user == null ? "An anonymous client" : "The user " + user) + " can no longer log in")));
    }

    @Override
    public Client withRights(Rights user) {
        checkMayActForOthers();
        return connections.connectUnlisted(options.protocol(), user);
    }

    private void checkMayActForOthers() {
        if (!rights.equals(Rights.ALL)) {
            throw rights.refusal("act for another user");
        }
    }

    Membership membership() {
        return membership;
    }

    Origin origin() {
        return origin;
    }

    boolean isListed() {
        return listed;
    }

    void forget(LocalProducer producer) {
        producers.remove(producer);
    }

    void forget(LocalConsumer consumer) {
        lingering.add(consumer);
        consumers.remove(consumer.id());
    }

    void track(LocalTransaction transaction) {
        transactions.add(transaction);
    }

    void forget(LocalTransaction transaction) {
        transactions.remove(transaction);
    }

    ConnectionInfo describe() {
        return new Info(
                id,
                Optional.ofNullable(clientId()),
                Optional.ofNullable(rights.user()),
                options.protocol(),
                Optional.ofNullable(options.remoteAddress()),
                Optional.ofNullable(options.replica()),
                Instant.ofEpochMilli(openedAt));
    }

    List<ConsumerFigures> describeConsumers() {
        ConnectionInfo info = describe();
        return consumers.values().stream()
                .map(consumer -> consumer.describe(info))
                .toList();
    }
}
