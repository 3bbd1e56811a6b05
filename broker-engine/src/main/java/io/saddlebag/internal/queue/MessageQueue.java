package io.saddlebag.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.DestinationPolicy;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.EntryRun;
import io.saddlebag.internal.time.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A queue, or one subscription to a topic. A message waits in the backlog, is taken out as a {@link Claim}, and is then
 * finished or put back in its old place.
 *
 * <p>Thread-safe. The queue's monitor is its one lock, and neither I/O nor a consumer's code runs under it: a method
 * decides under the lock, and reads the disk or wakes a consumer after leaving it.
 */
public final class MessageQueue {
    /** The most messages that one step looks at or expires, so that the lock and the timer stay free for others. */
    static final int STEP = 1024;

    private final QueueOwner owner;
    private final Timer timer;

    @GuardedBy("this")
    private final Backlog backlog;

    @GuardedBy("this")
    private final Dispatcher dispatcher;

    @GuardedBy("this")
    private final QueueDeadlines deadlines;

    @GuardedBy("this")
    private final QueueCounters counters = new QueueCounters();

    @GuardedBy("this")
    private final InFlight inFlight = new InFlight();

    private final Wakeups wakeups;
    private final Polls polls;

    public MessageQueue(QueueOwner owner, DestinationPolicy policy, Timer timer, Budget index) {
        this.owner = owner;
        this.timer = timer;
        backlog = new Backlog(index);
        dispatcher = new Dispatcher(backlog, policy.allConsumersExclusiveByDefault());
        deadlines = new QueueDeadlines(
                this,
                owner,
                timer,
                backlog,
                dispatcher,
                counters,
                policy.expireMessagesPeriod().toMillis());
        wakeups = new Wakeups(this, owner, timer, dispatcher);
        polls = new Polls(this, owner, timer, backlog, dispatcher, deadlines, counters, inFlight, wakeups);
    }

    /** Adds a new message, and returns how many are ready. If this throws, it has not been added. */
    @CanIgnoreReturnValue
    public long add(Entry entry, long bytes, long now) {
        QueueConsumer next;
        long ready;
        synchronized (this) {
            deadlines.place(entry.due() == 0 ? entry : deadlines.delayedFrom(now, entry), now);
            counters.arrived(bytes);
            if (bytes >= LargeBodies.LARGE) {
                polls.mayBeLarge(entry.key());
            }
            counters.size++;
            next = wakeups.next(now);
            ready = backlog.ready();
        }
        wakeups.wake(next);
        return ready;
    }

    /** Adds a message that the store had at start-up. */
    public synchronized void recover(Entry entry, long now) {
        polls.mayBeLarge(entry.key());
        counters.size++;
        deadlines.place(deadlines.toSteady(entry), now);
    }

    /** Adds a run of such messages that are ready, given the entry of its first. */
    public synchronized void recover(Entry first, EntryRun run, long now) {
        polls.mayBeLarge(run.lastKey());
        counters.size += run.size;
        deadlines.placeAll(first, run, now);
    }

    /** Adds a message that the store had at start-up, and that a prepared transaction holds. */
    public synchronized Claim recoverInDoubt(Entry entry, @Nullable String group) {
        polls.mayBeLarge(entry.key());
        counters.size++;
        Claim claim = new Claim(owner, entry, null);
        dispatcher.suspendGroup(claim, group);
        return claim;
    }

    /** Takes a settled claim off its consumer's hands for a prepared transaction. Its group waits, and nothing else. */
    public void holdInDoubt(Claim claim) {
        String group = claim.group == null ? null : claim.message().groupId();
        synchronized (this) {
            requireNonNull(claim.consumer).unlink(claim);
            inFlight.remove(claim);
            claim.inDoubt = true;
            dispatcher.suspendGroup(claim, group);
        }
        if (claim.permit != null) {
            claim.message = null; // Another large body may take its room.
        }
        afterEnd(claim);
    }

    /** Undoes {@link #holdInDoubt} if the consumer is to {@linkplain Claim#keepOnRollback keep} it, and says so. */
    public boolean returnToConsumer(Claim claim) {
        synchronized (this) {
            if (!claim.reopenIfKept()) {
                return false;
            }
            requireNonNull(claim.consumer).link(claim);
            inFlight.add(claim, timer.now());
        }
        resumeGroup(claim);
        return true;
    }

    /** Lets the group of a claim in doubt go on, since the claim will not go back to the queue. */
    public void resumeGroup(Claim claim) {
        QueueConsumer next;
        synchronized (this) {
            next = dispatcher.resumeGroup(claim) ? wakeups.next(timer.now()) : null;
        }
        wakeups.wake(next);
    }

    /** Has deliveries wait for more consumers, if the policy asks for that. Call it before any is attached. */
    public synchronized void delayStart(DestinationPolicy policy) {
        wakeups.delayStart(DispatchStart.of(this, timer, policy));
    }

    public void attach(QueueConsumer consumer) {
        boolean started;
        synchronized (this) {
            dispatcher.add(consumer);
            started = wakeups.attached();
        }
        if (started) {
            wakeNext();
        }
    }

    /** Ends a consumer's taking. Its claims stay open, and the retries that it was waiting for end at once. */
    public void detach(QueueConsumer consumer) {
        synchronized (this) {
            consumer.closed = true;
            consumer.blockedUntil = 0;
            dispatcher.remove(consumer);
            wakeups.tellIfConsumed();
            consumer.stopAwaitingPermit(owner);
            for (Position position : consumer.awaited) {
                Entry entry = backlog.take(position);
                if (entry != null) {
                    deadlines.restore(entry, 0);
                }
            }
        }
        wakeNext();
    }

    /** Ends a consumer's taking as the broker stops, when nobody is left to take its place. Returns its claims. */
    public synchronized List<Claim> halt(QueueConsumer consumer) {
        consumer.closed = true;
        return claims(consumer);
    }

    /** Takes the consumer's next message, or returns null and, if asked, puts it in line to be woken. */
    public @Nullable Claim poll(QueueConsumer consumer, boolean wait) {
        return polls.poll(consumer, wait);
    }

    /** Whether a read found its message damaged. It then leaves the queue as dropped, and the store keeps the remains. */
    public static boolean isDamage(Throwable failure) {
        return failure instanceof BrokerException known && known.reason() == BrokerException.Reason.STORE_CORRUPT;
    }

    public synchronized long size() {
        return counters.size;
    }

    public synchronized boolean hasBacklog() {
        return backlog.ready() > 0;
    }

    public synchronized boolean isWaiting(QueueConsumer consumer) {
        return consumer.waiting || consumer.awaitsPermit;
    }

    public void stopWaiting(QueueConsumer consumer) {
        synchronized (this) {
            consumer.hasCredit = false;
            dispatcher.stopWaiting(consumer);
            consumer.stopAwaitingPermit(owner);
        }
        wakeNext();
    }

    /** Ends a claim: the message has left the queue. Safe to repeat. */
    public void finish(Claim claim, Outcome outcome) {
        long now = timer.now();
        QueueConsumer next;
        synchronized (this) {
            if (claim.ended) {
                return;
            }
            QueueConsumer consumer = claim.consumer;
            unlink(claim);
            next = dispatcher.settleGroup(claim, false) ? wakeups.next(now) : null;
            counters.left(outcome, 1);
            if (consumer != null && outcome == Outcome.CONSUMED) {
                consumer.acknowledged++;
                counters.waits.add(Math.max(0, now - claim.entry().arrival()));
            }
        }
        claim.entry().releaseCachedMessage();
        afterEnd(claim);
        wakeups.wake(next);
    }

    /**
     * Puts claimed messages back in their old places, all at once so that none overtakes another. Safe to repeat.
     *
     * @param returns of claims on this queue
     */
    public void putBack(List<Requeue> returns) {
        synchronized (this) {
            long now = timer.now();
            for (Requeue back : returns) {
                if (back.claim().ended) {
                    continue;
                }
                QueueConsumer blocked = back.blocking() ? back.claim().consumer : null;
                long due = back.due() <= now || (blocked != null && blocked.closed) ? 0 : back.due();
                Entry entry = deadlines.toSteady(back.claim().entry().with(back.deliveries(), due));
                deadlines.place(entry, now);
                unlink(back.claim());
                dispatcher.settleGroup(back.claim(), true);
                if (blocked != null && due != 0) {
                    deadlines.block(blocked, entry);
                }
            }
        }
        returns.forEach(back -> afterEnd(back.claim()));
        wakeNext();
    }

    private void afterEnd(Claim claim) {
        claim.releasePermit();
        if (claim.endIsAwaited) {
            claim.endIsAwaited = false;
            owner.ended(claim);
        }
    }

    /** The consumer's unsettled claims. */
    public synchronized List<Claim> claims(QueueConsumer consumer) {
        List<Claim> claims = new ArrayList<>();
        for (Claim claim = consumer.newest; claim != null; claim = claim.older) {
            claims.add(claim);
        }
        return claims;
    }

    /** Copies of the waiting entries after a position, in delivery order. */
    public synchronized List<Entry> peek(Position after, int limit) {
        Position from = after.due() <= 0 ? after : new Position(after.lane(), timer.toSteady(after.due()), after.key());
        List<Entry> entries = new ArrayList<>();
        for (Entry entry : backlog.peek(from, limit)) {
            entries.add(deadlines.toWall(entry));
        }
        return entries;
    }

    /** The first claims after a position that remote clients hold. */
    public synchronized NavigableMap<Position, Claim> peekPrefetched(Position after, int limit) {
        return inFlight.prefetched(after, limit);
    }

    /** The keys of the messages in flight that neither peek shows. */
    public synchronized Set<Long> keysInHand() {
        return inFlight.keysInHand();
    }

    /** Claims an entry that {@link #peek} showed, if it still waits there. */
    public synchronized @Nullable Claim withdraw(Entry seen) {
        Entry entry = backlog.take(Position.of(deadlines.toSteady(seen)));
        return entry == null ? null : new Claim(owner, deadlines.toWall(entry), null);
    }

    /** Claims the oldest messages until no more than this many are ready. */
    public synchronized List<Claim> withdrawBeyond(long limit) {
        List<Claim> claims = new ArrayList<>();
        while (backlog.ready() > limit) {
            claims.add(new Claim(owner, requireNonNull(backlog.takeOldest()), null));
        }
        return claims;
    }

    /** Whether some consumer's selector lets the message through. */
    public synchronized boolean isWanted(Envelope message) {
        return dispatcher.consumers().stream().anyMatch(consumer -> consumer.selects(message, 0));
    }

    public void setPaused(boolean pause) {
        synchronized (this) {
            wakeups.setPaused(pause);
        }
        wakeNext();
    }

    public synchronized boolean isPaused() {
        return wakeups.isPaused();
    }

    public synchronized Map<String, String> groupOwners() {
        return dispatcher.groupOwners();
    }

    public void freeGroup(String group) {
        synchronized (this) {
            dispatcher.freeGroup(group);
        }
        wakeNext();
    }

    public synchronized QueueCounters counters() {
        QueueCounters copy = new QueueCounters();
        copy.add(counters);
        copy.consumers = dispatcher.consumers().size();
        copy.headArrival = backlog.headArrival();
        copy.inFlightSince = inFlight.since();
        return copy;
    }

    public synchronized QueueConsumer.Counts counts(QueueConsumer consumer) {
        return new QueueConsumer.Counts(backlog.size(), consumer.dispatched, consumer.inFlight, consumer.acknowledged);
    }

    public synchronized void resetCounters() {
        counters.reset();
    }

    /** Drops what waits, and whatever is added or put back later. */
    public synchronized void close() {
        deadlines.close();
        counters.left(Outcome.DROPPED, backlog.size());
        backlog.clear();
    }

    /** Wakes a waiting consumer if there may be something for one. */
    public void wakeNext() {
        wakeups.wakeNext();
    }

    @GuardedBy("this")
    private void unlink(Claim claim) {
        claim.ended = true;
        if (claim.consumer != null) {
            if (!claim.inDoubt) {
                claim.consumer.unlink(claim);
                inFlight.remove(claim);
            }
            counters.inFlight--;
        }
    }
}
