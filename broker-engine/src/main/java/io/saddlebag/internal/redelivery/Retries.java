package io.saddlebag.internal.redelivery;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.RedeliveryPolicy;
import io.saddlebag.internal.client.Backoff;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.commit.ExcusedDeliveries;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.Target;
import io.saddlebag.internal.deadletter.DeadLetters;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.queue.Requeue;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.time.Faults;
import io.saddlebag.internal.time.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of a delivery that was not consumed: back at once, back later, or to the dead letter queue. */
public record Retries(Timer timer, Store store, DeadLetters deadLetters, ExcusedDeliveries excused) {

    /** Returns messages to their places now, whatever their counts. */
    public void release(List<Claim> claims, boolean seen) {
        if (seen) {
            claims.forEach(excused::addCutShort);
        }
        putBack(claims, seen);
    }

    /** Returns messages to their places now, to come again as redelivered with no retry spent. */
    public void excuse(List<Claim> claims) {
        claims.forEach(excused::add);
        putBack(claims, true);
    }

    private void putBack(List<Claim> claims, boolean seen) {
        List<Requeue> requeues = new ArrayList<>();
        for (Claim claim : claims) {
            requeues.add(seen ? new Requeue(claim, claim.deliveryCount(), 0, false) : Requeue.unchanged(claim));
        }
        List<Change> counts = seen ? updates(requeues) : List.of();
        try {
            if (!counts.isEmpty()) {
                store.defer(counts);
            }
        } finally {
            Inbox.putBack(requeues);
        }
    }

    /**
     * Retries each failed message or dead-letters it.
     *
     * @param rejected whether the consumer has given up on them, so that only the redelivery plugin may try again
     */
    public void fail(List<Claim> claims, Failure failure, boolean rejected) {
        try {
            if (!rejected && failure.isForLackOfRoom()) {
                retryBlameless(claims);
                return;
            }
            decide(claims, failure, rejected);
        } catch (Throwable fault) {
            Faults.log("decide on a failed delivery", fault);
            Faults.repeat(
                    "give messages back",
                    () -> Inbox.putBack(claims.stream()
                            .map(claim -> Requeue.postponed(claim, timer.now()))
                            .toList()));
        }
    }

    private void decide(List<Claim> claims, Failure failure, boolean rejected) {
        long now = timer.now();
        long skew = timer.skew();
        double random = ThreadLocalRandom.current().nextDouble();
        List<Requeue> requeues = new ArrayList<>();
        for (Map.Entry<Inbox, List<Claim>> byInbox :
                Inbox.group(claims, claim -> claim).entrySet()) {
            List<Requeue> retried = new ArrayList<>();
            List<Claim> spent = new ArrayList<>();
            Target destination = byInbox.getKey().destination();
            RedeliveryPolicy policy = destination
                    .policy()
                    .redeliveryPolicy()
                    .orElse(Objects.requireNonNullElse(
                            byInbox.getValue().get(0).connectionPolicy(), RedeliveryPolicy.defaults()));
            boolean hopeless = failure.isFinalUnder(policy)
                    || destination
                            .policy()
                            .redeliveryPlugin()
                            .filter(failure::isFinalUnder)
                            .isPresent();
            for (Claim claim : byInbox.getValue()) {
                Requeue retry = hopeless ? null : retry(claim, policy, rejected, now, random);
                if (retry == null && destination.isDeadLetterDestination()) {
                    // What fails on a dead letter queue stays there, out of the way of the others.
                    retry = Requeue.postponed(claim, now);
                }
                if (retry == null) {
                    spent.add(claim);
                } else {
                    retried.add(retry);
                }
            }
            deadLetters.fail(byInbox.getKey(), spent, failure, rejected || hopeless);
            requeues.addAll(together(retried));
        }
        remember(updates(requeues));
        long moved = timer.skew() - skew; // The wall clock may have been set during the writes.
        requeues.replaceAll(
                back -> new Requeue(back.claim(), back.deliveries(), Timer.plus(back.due(), moved), back.blocking()));
        Inbox.putBack(requeues);
    }

    /**
     * Deals with what a failed commit had received. That is a failed delivery, unless the broker was at fault.
     */
    public void commitFailed(List<Claim> claims, Throwable cause) {
        if (!isBrokersFault(cause)) {
            fail(claims, Failure.of(cause, null), false);
            return;
        }
        retryBlameless(claims);
    }

    private void retryBlameless(List<Claim> claims) {
        long now = timer.now();
        Inbox.putBack(
                claims.stream().map(claim -> Requeue.blameless(claim, now)).toList());
    }

    /** A sound store also refuses a transaction for what is in it, such as its size, and would do so for ever. */
    private boolean isBrokersFault(Throwable cause) {
        return cause instanceof BrokerException refusal
                && switch (refusal.reason()) {
                    case UNAVAILABLE, STORE_OWNED -> true;
                    case NO_SPACE, STORE_FAILED -> store.figures().trouble() != null;
                    default -> false;
                };
    }

    private @Nullable Requeue retry(Claim claim, RedeliveryPolicy policy, boolean rejected, long now, double random) {
        Target destination = Inbox.of(claim).destination();
        int deliveries = claim.deliveryCount();
        int failures = excused.failuresOf(claim);
        if (!rejected && Backoff.allowsRetry(policy, failures)) {
            return new Requeue(
                    claim,
                    deliveries,
                    Timer.plus(now, Backoff.delayMillis(policy, failures, random)),
                    !policy.nonBlocking());
        }
        RedeliveryPolicy plugin = destination.policy().redeliveryPlugin().orElse(null);
        int beyond = rejected ? failures : failures - policy.maximumRedeliveries();
        if (plugin != null && Backoff.allowsRetry(plugin, beyond)) {
            return new Requeue(claim, deliveries, Timer.plus(now, Backoff.delayMillis(plugin, beyond, random)), false);
        }
        return null;
    }

    /** Messages that block one consumer come back at one time, the latest of theirs, and so in their order. */
    private static List<Requeue> together(List<Requeue> requeues) {
        long latest = requeues.stream()
                .filter(Requeue::blocking)
                .mapToLong(Requeue::due)
                .max()
                .orElse(0);
        return requeues.stream()
                .map(back -> back.blocking() ? new Requeue(back.claim(), back.deliveries(), latest, true) : back)
                .toList();
    }

    /** A blocking wait is not stored: after a restart nobody is blocked, so the message must be first in line. */
    private static List<Change> updates(List<Requeue> requeues) {
        List<Change> changes = new ArrayList<>();
        for (Requeue back : requeues) {
            Entry entry = back.claim().entry();
            if (entry.place() == Entry.Place.STORE) {
                changes.add(new Change.Update(
                        Inbox.of(back.claim()).holder(),
                        entry.key(),
                        back.deliveries(),
                        back.blocking() ? 0 : back.due()));
            }
        }
        return changes;
    }

    private void remember(List<Change> counts) {
        if (counts.isEmpty()) {
            return;
        }
        try {
            store.commit(counts);
        } catch (RuntimeException | Error e) {
            // A rollback must not fail for the sake of a count, which can as well be written when the store is back.
            store.defer(counts);
        }
    }
}
