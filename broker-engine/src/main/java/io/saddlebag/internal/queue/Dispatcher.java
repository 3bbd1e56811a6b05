package io.saddlebag.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.selector.Fingerprint;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which consumer may have which message: selectors, groups, exclusive consumers, consumer priority and taking
 * turns. Consumers pull, so nothing is assigned ahead; those that find nothing wait in line to be woken. Guarded by the
 * queue's lock.
 */
final class Dispatcher {
    /** How far to look on behalf of a sleeping consumer before waking it to look for itself. */
    private static final int GLANCE = 16;

    private final Backlog backlog;
    private final boolean allExclusive;
    /** Immutable while there is at most one, which takes much less room. */
    private Set<QueueConsumer> consumers = Set.of();

    private final WaitingLine waiters = new WaitingLine();

    private @Nullable Map<Deal.Terms, Deal> deals;
    private @Nullable Groups groups;
    private @Nullable Map<String, Doubt> groupsInDoubt;
    private @Nullable QueueConsumer exclusiveOwner;
    private int topPriority = Integer.MIN_VALUE;
    private int atTopPriority;
    /** No consumer has passed over a higher key, so a newer message rewinds nobody. */
    private long furthestPassed;

    /** What a search ended on. */
    enum Verdict {
        TAKE,
        EXPIRED,
        /** The message must be read from disk before anything can be said. */
        READ,
        /** The search gave the lock up for others, and should go on. */
        UNFINISHED
    }

    record Find(Verdict verdict, EntryList.Cursor cursor) {}

    /** A message that a consumer has read from disk in order to judge it. */
    record Reading(long key, Envelope message) {}

    /** Why a group waits. */
    private static final class Doubt {
        int claims;
        final PassedOver passedOver = new PassedOver();
    }

    Dispatcher(Backlog backlog, boolean allExclusive) {
        this.backlog = backlog;
        this.allExclusive = allExclusive;
    }

    Collection<QueueConsumer> consumers() {
        return consumers;
    }

    void add(QueueConsumer consumer) {
        if (consumers.isEmpty()) {
            consumers = Set.of(consumer);
        } else {
            consumers = consumers.size() == 1 ? new LinkedHashSet<>(consumers) : consumers;
            consumers.add(consumer);
        }
        rank(consumer);
        if (consumer.terms != null) {
            if (deals == null) {
                deals = new HashMap<>(2);
            }
            consumer.deal = deals.computeIfAbsent(consumer.terms, unused -> new Deal());
            consumer.deal.join(consumer);
        }
        if (exclusiveOwner == null && (allExclusive || consumer.exclusive)) {
            exclusiveOwner = consumer;
        }
    }

    private void rank(QueueConsumer consumer) {
        if (consumer.priority > topPriority) {
            topPriority = consumer.priority;
            atTopPriority = 1;
        } else if (consumer.priority == topPriority) {
            atTopPriority++;
        }
    }

    void remove(QueueConsumer consumer) {
        boolean allEqual = atTopPriority == consumers.size();
        if (!consumers.contains(consumer)) {
            return;
        }
        if (consumers.size() == 1) {
            consumers = Set.of();
        } else {
            consumers.remove(consumer);
        }
        stopWaiting(consumer);
        if (consumer.deal != null && consumer.deal.leave(consumer)) {
            requireNonNull(deals).remove(consumer.terms);
        }
        if (groups != null) {
            groups.freeAll(consumer);
        }
        if (allEqual && !consumers.isEmpty() && !consumer.equals(exclusiveOwner)) {
            atTopPriority--;
            return;
        }
        topPriority = Integer.MIN_VALUE;
        atTopPriority = 0;
        QueueConsumer heir = null;
        for (QueueConsumer other : consumers) {
            rank(other);
            if ((allExclusive || other.exclusive) && (heir == null || other.priority > heir.priority)) {
                heir = other;
            }
            if (other.yielded) {
                other.startOver();
            }
        }
        if (consumer.equals(exclusiveOwner)) {
            exclusiveOwner = heir;
        }
    }

    void startWaiting(QueueConsumer consumer) {
        waiters.join(consumer);
    }

    void stopWaiting(QueueConsumer consumer) {
        waiters.leave(consumer);
    }

    /** Takes out of the line the consumer that has waited longest, of those for which there may be something. */
    @Nullable
    QueueConsumer nextToWake(long now) {
        if (backlog.ready() == 0) {
            return null;
        }
        for (QueueConsumer consumer = waiters.first(); consumer != null; consumer = consumer.behind) {
            if (search(consumer, now, GLANCE, null) != null) {
                stopWaiting(consumer);
                return consumer;
            }
        }
        return null;
    }

    /** Looks, from where the consumer last stopped, at no more than {@code effort} messages. Null means none for it. */
    @Nullable
    Find search(QueueConsumer consumer, long now, int effort, @Nullable Reading reading) {
        if (backlog.ready() == 0) {
            return nothingFor(consumer);
        }
        if (!isEligible(consumer)) {
            return null;
        }
        boolean outranked = consumer.priority < topPriority;
        boolean choosy = consumer.selector != null || outranked;
        int requiredBits = consumer.selector == null ? 0 : consumer.selector.requiredBits();
        int looked = 0;
        for (int lane = Backlog.TOP_LANE; lane >= 0; lane--) {
            EntryList list = backlog.list(lane);
            if (list == null) {
                continue;
            }
            for (EntryList.Cursor cursor = list.after(0, consumer.passed(lane)); cursor.exists(); cursor.next()) {
                if (cursor.isExpired(now)) {
                    return new Find(Verdict.EXPIRED, cursor);
                }
                long facts = cursor.facts();
                if (!choosy && !Entry.grouped(facts)) {
                    return inTurn(consumer, null, lane, cursor);
                }
                if (looked++ == effort) {
                    return new Find(Verdict.UNFINISHED, cursor);
                }
                if (!Fingerprint.rulesOut(cursor.fingerprint(), requiredBits)) {
                    Envelope message = messageAt(cursor, reading);
                    if (message == null) {
                        return new Find(Verdict.READ, cursor);
                    }
                    if (consumer.selects(message, Entry.deliveries(facts))) {
                        if (!belongsToAnother(consumer, message, facts, lane, cursor.key())
                                && !waitsForDecision(message, lane, cursor.key())) {
                            return inTurn(consumer, Entry.grouped(facts) ? message.groupId() : null, lane, cursor);
                        }
                        consumer.yielded = true;
                    } else if (requiredBits != 0 && cursor.fingerprint() == Fingerprint.UNKNOWN) {
                        cursor.setFingerprint(Fingerprint.of(message));
                    }
                }
                consumer.pass(lane, cursor.key());
                furthestPassed = Math.max(furthestPassed, cursor.key());
            }
        }
        return nothingFor(consumer);
    }

    private static @Nullable Find nothingFor(QueueConsumer consumer) {
        if (consumer.deal != null) {
            consumer.deal.runOut();
        }
        return null;
    }

    /** Null if the consumer could have the message, but must first let another take its share. */
    private @Nullable Find inTurn(QueueConsumer consumer, @Nullable String group, int lane, EntryList.Cursor cursor) {
        boolean leaves = consumer.deal != null
                && consumer.hasCredit
                && exclusiveOwner == null
                && (group == null || groups == null || groups.find(group) == null)
                && consumer.deal.isAnothersTurn(consumer, group != null, lane, cursor.key());
        return leaves ? null : new Find(Verdict.TAKE, cursor);
    }

    /** Takes note that a consumer has taken a message from the backlog. */
    void taken(Claim claim, QueueConsumer consumer) {
        boolean grouped = Entry.grouped(claim.entry().facts());
        if (grouped) {
            tieGroup(claim, consumer);
        }
        if (consumer.deal != null && (!grouped || claim.firstOfGroup)) {
            consumer.deal.count(consumer, grouped, backlog.ready() + 1);
        }
        stopWaiting(consumer);
    }

    private static @Nullable Envelope messageAt(EntryList.Cursor cursor, @Nullable Reading reading) {
        CachedMessage cachedMessage = cursor.cachedMessage();
        if (cachedMessage != null) {
            return cachedMessage.message();
        }
        return reading != null && reading.key() == cursor.key() ? reading.message() : null;
    }

    private boolean isEligible(QueueConsumer consumer) {
        if (consumer.blockedUntil != 0) {
            return false;
        }
        if (exclusiveOwner != null) {
            return exclusiveOwner.equals(consumer);
        }
        // A group's owner must get its messages whoever outranks it, so with groups each message is judged alone.
        if (consumer.priority < topPriority && groups == null) {
            for (QueueConsumer rival : consumers) {
                if (rival.priority > consumer.priority && rival.selector == null && keepsUp(rival)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether everything that waits would fit in the prefetch buffer that the consumer would have in ActiveMQ. */
    private boolean keepsUp(QueueConsumer consumer) {
        return consumer.inFlight + backlog.ready() <= Math.max(1, consumer.prefetchSize);
    }

    private boolean belongsToAnother(QueueConsumer consumer, Envelope message, long facts, int lane, long key) {
        String name = Entry.grouped(facts) ? message.groupId() : null;
        Groups.Group group = name == null || groups == null ? null : groups.find(name);
        if (group != null) {
            if (group.owner.equals(consumer) || (exclusiveOwner != null && !group.isInFlight())) {
                return false;
            }
            if (group.passedOver == null) {
                group.passedOver = new PassedOver();
            }
            group.passedOver.add(lane, key);
            return true;
        }
        if (exclusiveOwner != null) {
            return false;
        }
        if (consumer.priority < topPriority) {
            for (QueueConsumer rival : consumers) {
                // A new group goes to the rival however far behind it is: this consumer may have left it earlier
                // messages of the group already.
                if (rival.priority > consumer.priority
                        && (name != null || keepsUp(rival))
                        && rival.selects(message, Entry.deliveries(facts))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean waitsForDecision(Envelope message, int lane, long key) {
        Doubt doubt = groupsInDoubt == null ? null : groupsInDoubt.get(message.groupId());
        if (doubt != null) {
            doubt.passedOver.add(lane, key);
        }
        return doubt != null;
    }

    /** Gives nobody more of the claim's group, if it has one, until the claim ends or {@link #resumeGroup}. */
    void suspendGroup(Claim claim, @Nullable String group) {
        if (group != null) {
            if (groupsInDoubt == null) {
                groupsInDoubt = new HashMap<>();
            }
            groupsInDoubt.computeIfAbsent(group, unused -> new Doubt()).claims++;
            claim.waitingGroup = group;
        }
    }

    /** Returns whether a consumer may now have a message that it passed over. */
    boolean resumeGroup(Claim claim) {
        String group = claim.waitingGroup;
        if (group == null) {
            return false;
        }
        claim.waitingGroup = null;
        Doubt doubt = requireNonNull(requireNonNull(groupsInDoubt).get(group));
        if (--doubt.claims > 0) {
            return false;
        }
        groupsInDoubt.remove(group);
        return reconsider(doubt.passedOver);
    }

    /** Ties the group of a claim's message to the consumer that took it. */
    private void tieGroup(Claim claim, QueueConsumer consumer) {
        if (groups == null) {
            groups = new Groups(claim.owner().groupBudget(), ended -> reconsider(ended.passedOver));
        }
        groups.tie(claim, consumer);
        PassedOver passedOver = requireNonNull(claim.group).passedOver;
        // Only such a consumer is sure to have left no earlier message of its group behind.
        if (passedOver != null && consumer.selector == null && consumer.priority == topPriority) {
            passedOver.takenUpTo(claim.entry().lane(), claim.entry().key());
        }
        // It may have left messages of the group to a rival, who can no longer have them.
        if (claim.firstOfGroup && consumer.yielded && consumer.priority < topPriority) {
            consumer.startOver();
        }
        groups.forgetExcess();
    }

    /** For a claim that has ended. Returns whether another consumer may now have the rest of its group. */
    @CanIgnoreReturnValue
    boolean settleGroup(Claim claim, boolean putBack) {
        boolean resumed = resumeGroup(claim);
        Groups.Group group = claim.group;
        if (group == null) {
            return resumed;
        }
        boolean free = requireNonNull(groups).settle(group, putBack)
                || (exclusiveOwner != null && !exclusiveOwner.equals(group.owner) && !group.isInFlight());
        if (free) {
            reconsider(group.passedOver);
        }
        return free || resumed;
    }

    void freeGroup(String group) {
        if (groups != null) {
            groups.free(group);
        }
    }

    Map<String, String> groupOwners() {
        return groups == null ? Map.of() : groups.ownerIds();
    }

    /** Rewinds the consumers that have looked beyond the place where an entry has just been put. */
    void rewindTo(Entry entry) {
        if (entry.key() > furthestPassed) {
            return;
        }
        CachedMessage cachedMessage = entry.cachedMessage();
        for (QueueConsumer consumer : consumers) {
            if (consumer.passed(entry.lane()) >= entry.key()
                    && (cachedMessage == null || consumer.selects(cachedMessage.message(), entry.deliveries()))) {
                consumer.pass(entry.lane(), entry.key() - 1);
            }
        }
    }

    /** Sends consumers back to the messages of a group that is free. Returns whether there are any. */
    @CanIgnoreReturnValue
    private boolean reconsider(@Nullable PassedOver messages) {
        if (messages == null || messages.isEmpty()) {
            return false;
        }
        for (QueueConsumer consumer : consumers) {
            if (consumer.yielded) {
                consumer.rewindTo(messages.firstKey());
            }
        }
        messages.clear();
        return true;
    }
}
