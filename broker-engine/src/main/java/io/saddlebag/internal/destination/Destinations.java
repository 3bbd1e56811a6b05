package io.saddlebag.internal.destination;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.config.BrokerSettings;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.commit.Holders;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.InboxContext;
import io.saddlebag.internal.commit.Transfers;
import io.saddlebag.internal.message.HeapSize;
import io.saddlebag.internal.queue.Budget;
import io.saddlebag.internal.queue.QueueCounters;
import io.saddlebag.internal.queue.SharedBudget;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.selector.Selectors;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.time.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The broker's queues and topics by address. Finding one takes no lock; making and removing them takes this one. Nothing
 * waits for the store under it, since the store's completions may need it.
 */
public final class Destinations implements Rights.Existing {
    /** What an idle destination or subscription is charged, besides its names and selector. */
    static final int IDLE_BYTES = 2048;

    /** A low {@code indexLimit} is meant to bound the backlog, and should still allow for some destinations. */
    private static final long LEAST_FOR_DEFINITIONS = 4 << 20;

    private static final long UNUSED_MILLIS = Duration.ofDays(1).toMillis();

    /** How often a destination is asked whether it has been used, and so how much longer than a day it may stay. */
    private static final long USE_CHECK_MILLIS = Duration.ofHours(1).toMillis();

    final BrokerSettings settings;
    final InboxContext context;
    final Budget memory;

    /** The share of the index that destinations and subscriptions take. The rest is sure to be left for messages. */
    final Budget definitions;

    final SharedBudget recentMessages;
    final RetroactiveJoin retroactiveJoin;
    private final Map<Address, Destination> all = new ConcurrentHashMap<>();

    // These change under this lock.
    final AddressIndex<Topic> patterns = new AddressIndex<>();
    final VirtualTopics virtualTopics;
    private final AddressIndex<Destination> byName = new AddressIndex<>();
    private final AddressIndex<Watcher> watchers = new AddressIndex<>();

    /** What removed destinations had counted. */
    @GuardedBy("this")
    private final QueueCounters past = new QueueCounters();

    private final AtomicLong reachVersion = new AtomicLong();

    private final AtomicLong defined = new AtomicLong();

    /** A wildcard consumer, which is shown each queue that it matches. Called under the lock. */
    public interface Watcher {
        Address pattern();

        void found(QueueDestination queue);
    }

    public Destinations(BrokerSettings settings, InboxContext context, Budget memory, Transfers transfers) {
        this.settings = settings;
        this.context = context;
        this.memory = memory;
        this.definitions = context.index()
                .child(Math.max(LEAST_FOR_DEFINITIONS, context.index().limit() / 2));
        this.recentMessages = new SharedBudget(memory.limit() / 2);
        this.virtualTopics = new VirtualTopics(settings.virtualTopics());
        this.retroactiveJoin = new RetroactiveJoin(this, transfers);
    }

    /** Compiles a selector as this broker reads it. */
    public Selector compile(String selector) {
        return Selectors.compile(selector, settings);
    }

    public @Nullable Destination find(Address address) {
        return all.get(address);
    }

    @Override
    public boolean exists(Address address) {
        return all.containsKey(address);
    }

    /** Finds a destination; {@code INVALID_DESTINATION} if there is none. */
    public Destination require(Address address) {
        Destination destination = all.get(address);
        if (destination == null) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION,
                    "There is no " + address
                            + (address.isTemporary() ? "; it may have ended with its connection" : ""));
        }
        return destination;
    }

    public Collection<Destination> all() {
        return all.values();
    }

    /** Every queue and subscription. */
    public List<Inbox> inboxes() {
        List<Inbox> inboxes = new ArrayList<>();
        for (Destination destination : all.values()) {
            inboxes.addAll(destination.inboxes());
        }
        return inboxes;
    }

    /** The destinations that a name, wildcard or composite stands for. */
    public Collection<Destination> matching(Address pattern) {
        return byName.matchedBy(pattern);
    }

    /** Changes after a pattern or a virtual topic's queue has come or gone. */
    long reachVersion() {
        return reachVersion.get();
    }

    /** Changes whenever a destination or subscription is made, after which a message may go to more inboxes. */
    public long definitionCount() {
        return defined.get();
    }

    void define(long bytes) {
        definitions.charge(bytes);
        defined.incrementAndGet();
    }

    /** Refuses a client the use of an address that would make a destination for which there is no room. */
    public void checkRoomFor(Address address) {
        if (definitions.isFull()) {
            for (Address member : address.members()) {
                if (!exists(member) && !(member.isQueue() && member.isWildcard())) {
                    checkRoomForAnother("", member);
                }
            }
        }
    }

    /** Refuses a client a new destination or subscription. What the broker itself needs is never refused. */
    public void checkRoomForAnother(String what, Address address) {
        if (definitions.isFull()) {
            throw new BrokerException(
                    BrokerException.Reason.NO_SPACE,
                    "Cannot create " + what + address + ": destinations and subscriptions are at their limit of "
                            + definitions.limit() + " bytes (half of indexLimit); remove some");
        }
    }

    private static long bytesOf(Address address) {
        return IDLE_BYTES + HeapSize.ofText(address.name());
    }

    /** Finds a destination, making it if it is not a temporary one. */
    @CanIgnoreReturnValue
    public Destination open(Address address) {
        Destination destination = all.get(address);
        return destination != null ? destination : openUnderLock(address);
    }

    /** Unlike {@link #open}, this waits for a removal that is under way. */
    private synchronized Destination openUnderLock(Address address) {
        Destination destination = all.get(address);
        if (destination != null || address.isTemporary()) {
            return require(address);
        }
        return create(address, null);
    }

    /** Opens a destination and does something with it before it can be removed. */
    public synchronized <T> T with(Address address, Function<Destination, T> action) {
        return action.apply(openUnderLock(address));
    }

    /** Opens a destination so that it is there after a restart, even if it is an unused topic, and is not removed as unused. */
    public synchronized void declare(Address address) {
        Destination destination = openUnderLock(address);
        if (destination instanceof QueueDestination queue && queue.inbox().isStored() && !queue.declared) {
            Holder holder = Holders.ofQueue(queue.inbox().holder().id(), address, true, queue.forDeadLetters);
            context.storage().store().defer(List.of(new Change.Declare(holder)));
        }
        destination.declared = true;
        if (destination instanceof Topic topic && topic.holder == null) {
            Holder holder = Holders.ofDestination(context.storage().nextKey(), address);
            context.storage().store().defer(List.of(new Change.Declare(holder)));
            topic.holder = holder;
        }
    }

    /** Opens a destination and pins it, so that it is not collected as idle. */
    Destination openPinned(Address address) {
        Destination destination = open(address);
        while (!destination.pin()) {
            destination = openUnderLock(address);
        }
        return destination;
    }

    public synchronized Destination createTemporary(Address address, String owner) {
        if (!address.isTemporary() || address.isWildcard() || address.isComposite()) {
            throw new BrokerException(
                    BrokerException.Reason.INVALID_DESTINATION, address + " cannot be a temporary destination");
        }
        Destination existing = all.get(address);
        if (existing != null && !owner.equals(existing.owner())) {
            throw new BrokerException(BrokerException.Reason.IN_USE, address + " belongs to another connection");
        }
        return existing != null ? existing : create(address, owner);
    }

    public synchronized Destination restore(Holder holder) {
        if (holder.destination().isQueue()) {
            QueueDestination queue = new QueueDestination(this, holder, null);
            queue.declared = !Holders.isOnDemand(holder);
            return register(queue);
        }
        Topic topic = (Topic) openUnderLock(holder.destination());
        topic.holder = holder;
        topic.declared = true;
        return topic;
    }

    /**
     * Call once the messages are recovered. A dead letter queue that no strategy sends to any more stays one while it
     * holds messages, or they would be dead-lettered again and vanish from the monitors.
     */
    public synchronized void reviewDeadLetterQueues() {
        for (Destination destination : all.values()) {
            if (destination instanceof QueueDestination queue && queue.inbox().isStored()) {
                Holder stored = queue.inbox().holder();
                boolean was = Holders.isDeadLetterQueue(stored);
                boolean is = queue.forDeadLetters || (was && queue.counters().size > 0);
                queue.forDeadLetters = is;
                if (is != was) {
                    Holder holder = Holders.ofQueue(stored.id(), queue.address(), queue.declared, is);
                    context.storage().store().defer(List.of(new Change.Declare(holder)));
                }
            }
        }
    }

    /** Also for an address that has no destination yet. */
    public boolean isDeadLetterDestination(Address address) {
        Destination destination = all.get(address);
        return destination != null ? destination.forDeadLetters : settings.isDeadLetterDestination(address);
    }

    @GuardedBy("this")
    private Destination create(Address address, @Nullable String owner) {
        if (address.isTopic()) {
            return register(new Topic(this, address, owner));
        }
        QueueDestination queue = new QueueDestination(
                this,
                Holders.ofQueue(context.storage().nextKey(), address, false, settings.isDeadLetterDestination(address)),
                owner);
        if (queue.inbox().isStored()) {
            context.storage()
                    .store()
                    .defer(List.of(new Change.Declare(queue.inbox().holder())));
        }
        return register(queue);
    }

    @GuardedBy("this")
    private Destination register(Destination destination) {
        Address address = destination.address();
        if (destination instanceof QueueDestination queue) {
            for (Watcher watcher : watchers.covering(address)) {
                watcher.found(queue);
            }
        }
        index(destination, true);
        all.put(address, destination);
        context.events().tell(BrokerEvent.Type.DESTINATION_ADDED, address, "");
        define(bytesOf(address));
        if (destination.isCollectable()) {
            checkIdleLater(destination, destination.lastActive());
        }
        return destination;
    }

    @GuardedBy("this")
    private void index(Destination destination, boolean exists) {
        Address address = destination.address();
        if (!address.isComposite()) {
            byName.update(address, destination, exists);
        }
        if (destination instanceof Topic topic && topic.isPattern()) {
            patterns.update(address, topic, exists);
            reachVersion.incrementAndGet();
        } else if (destination instanceof QueueDestination queue && virtualTopics.update(queue, exists)) {
            reachVersion.incrementAndGet();
        }
    }

    /** Shows the watcher the queues that match it now, and those that are made later. */
    public synchronized void watch(Watcher watcher) {
        watchers.add(watcher.pattern(), watcher);
        for (Destination destination : matching(watcher.pattern())) {
            if (destination instanceof QueueDestination queue) {
                watcher.found(queue);
            }
        }
    }

    public synchronized void unwatch(Watcher watcher) {
        watchers.remove(watcher.pattern(), watcher);
    }

    /** Removes a destination that has no consumers and, if it is a topic, no subscriptions. */
    synchronized void remove(Destination destination) {
        if (destination.counters().consumers > 0) {
            throw new BrokerException(BrokerException.Reason.IN_USE, destination + " has consumers; close them first");
        }
        Address address = destination.address();
        if (!destination.equals(all.get(address))) {
            return;
        }
        destination.close();
        index(destination, false);
        all.remove(address);
        if (destination.idleCheck != null) {
            destination.idleCheck.cancel();
        }
        QueueCounters last = destination.counters();
        last.size = 0;
        last.inFlight = 0;
        past.add(last);
        definitions.release(bytesOf(address));
        context.events().tell(BrokerEvent.Type.DESTINATION_REMOVED, address, "");
    }

    /**
     * Runs a removal if the destination has counted this many arrivals and none is on its way. Senders wait meanwhile,
     * and the store's thread may be one, so the removal must not wait for the store.
     */
    synchronized void ifNoneArrived(Destination destination, long enqueued, Runnable removal) {
        if (!destination.equals(all.get(destination.address())) || !destination.retire()) {
            throw messagesArrived();
        }
        try {
            if (destination.counters().enqueued != enqueued) {
                throw messagesArrived();
            }
            removal.run();
        } finally {
            if (destination.equals(all.get(destination.address()))) {
                destination.cancelRetirement();
            }
        }
    }

    static BrokerException messagesArrived() {
        return new BrokerException(
                BrokerException.Reason.IN_USE,
                "Messages have arrived since these were counted, so nothing was removed. Count them again");
    }

    private void checkIdleLater(Destination destination, long since) {
        long due = Timer.plus(since, idleTimeout(destination));
        if (!destination.policy().gcInactiveDestinations()) {
            due = Math.min(due, context.timer().steady() + USE_CHECK_MILLIS);
        }
        destination.idleCheck = context.timer().atSteady(due, () -> removeIfIdle(destination));
    }

    private static long idleTimeout(Destination destination) {
        return destination.policy().gcInactiveDestinations()
                ? Math.max(1, destination.policy().inactiveTimeoutBeforeGC().toMillis())
                : UNUSED_MILLIS;
    }

    private synchronized void removeIfIdle(Destination destination) {
        if (!destination.equals(all.get(destination.address())) || isKept(destination)) {
            return;
        }
        long lastActive = destination.lastActive();
        long now = context.timer().steady();
        if (now - lastActive < idleTimeout(destination)) {
            checkIdleLater(destination, lastActive);
            return;
        }
        // Retired first: were it found empty first, a message could still slip in.
        if (destination.retire()) {
            if (isUnused(destination)) {
                remove(destination);
                return;
            }
            destination.cancelRetirement();
        }
        checkIdleLater(destination, now);
    }

    /** A virtual topic's queue is a subscription, and a topic's recent messages are for subscribers to come. */
    private boolean isKept(Destination destination) {
        Address address = destination.address();
        return !destination.policy().gcInactiveDestinations()
                && (destination.declared
                        || destination.forDeadLetters
                        || settings.destinations().stream()
                                .anyMatch(named -> named.members().contains(address))
                        || (destination instanceof Topic topic
                                ? topic.recent != null
                                : virtualTopics.isConsumerQueue(address)));
    }

    private static boolean isUnused(Destination destination) {
        QueueCounters counters = destination.counters();
        boolean subscribed = destination instanceof Topic topic && topic.hasSubscriptions();
        boolean paused = destination instanceof QueueDestination queue
                && queue.inbox().queue().isPaused();
        return counters.size == 0 && counters.consumers == 0 && destination.producers() == 0 && !subscribed && !paused;
    }

    /** Counts a message that was dropped because its destination had gone. */
    public synchronized void countStray() {
        past.dropped++;
    }

    /** A copy of what removed destinations had counted. */
    public synchronized QueueCounters pastCounters() {
        QueueCounters copy = new QueueCounters();
        copy.add(past);
        return copy;
    }

    public synchronized void resetPastCounters() {
        past.reset();
    }
}
