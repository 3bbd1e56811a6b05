package io.saddlebag.internal.host;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.commit.Attempts;
import io.saddlebag.internal.commit.Holders;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.KeyedState;
import io.saddlebag.internal.destination.Destinations;
import io.saddlebag.internal.destination.QueueDestination;
import io.saddlebag.internal.destination.Subscriptions;
import io.saddlebag.internal.intake.DuplicateWindow;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.schedule.Scheduler;
import io.saddlebag.internal.store.EntryRun;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovery;
import io.saddlebag.internal.store.Summary;
import io.saddlebag.internal.store.copy.StoreImport;
import io.saddlebag.internal.transaction.StoredTransactions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands what the store replays to the parts of the engine that it belongs to. */
final class EngineRecovery implements Recovery {
    private final Destinations destinations;
    private final Subscriptions subscriptions;
    private final Scheduler scheduler;
    private final StoredTransactions transactions;
    private final DuplicateWindow duplicates;
    private final Attempts attempts;
    private final KeyedState state;
    private final Map<Long, Inbox> inboxes = new HashMap<>();
    private final long now;

    private @Nullable Inbox lastUsed;

    EngineRecovery(
            Destinations destinations,
            Subscriptions subscriptions,
            Scheduler scheduler,
            StoredTransactions transactions,
            DuplicateWindow duplicates,
            Attempts attempts,
            KeyedState state,
            long now) {
        this.destinations = destinations;
        this.subscriptions = subscriptions;
        this.scheduler = scheduler;
        this.transactions = transactions;
        this.duplicates = duplicates;
        this.attempts = attempts;
        this.state = state;
        this.now = now;
    }

    @Override
    public void holder(Holder holder) {
        switch (Holders.typeOf(holder)) {
            case Holders.DESTINATION -> {
                if (destinations.restore(holder) instanceof QueueDestination queue) {
                    inboxes.put(holder.id(), queue.inbox());
                }
            }
            case Holders.SUBSCRIPTION ->
                inboxes.put(holder.id(), subscriptions.restore(holder).inbox());
            case Holders.SCHEDULER -> scheduler.restore(holder);
            case Holders.TRANSACTIONS -> transactions.restore(holder);
            default ->
                throw new BrokerException(
                        BrokerException.Reason.STORE_CORRUPT,
                        StoreImport.marksUnfinished(holder)
                                ? "The store is an unfinished copy. Delete its directory or drop its tables, and copy again"
                                : "The store holds something that this release does not know: " + holder);
        }
    }

    @Override
    public void value(String space, String name, byte[] value) {
        if (space.equals(DuplicateWindow.SPACE)) {
            duplicates.restore(name, value);
        } else if (space.equals(Attempts.DELIVERING_SPACE)) {
            attempts.restoreMark(name, value);
        } else if (space.equals(Attempts.SHARED_SPACE)) {
            attempts.restoreSharedMark(name, value);
        } else if (space.equals(Attempts.IN_HAND_SPACE)) {
            attempts.restoreAttempt(name, value);
        } else if (space.equals(Inbox.PAUSED_SPACE)) {
            Inbox paused = inboxes.get(Long.valueOf(name));
            if (paused != null) {
                paused.restorePause();
            }
        } else if (!transactions.restore(space, name, value)) {
            state.set(space, name, value);
        }
    }

    @Override
    public void entry(Holder holder, long key, Summary summary, int count) {
        Inbox inbox = inboxOf(holder);
        if (inbox != null) {
            if (transactions.restoreReceive(inbox, key, summary, now)) {
                return;
            }
            attempts.restore(inbox, key);
            inbox.queue().recover(inbox.entry(key, summary, count, Entry.Place.STORE, null, now), now);
        } else if (Holders.typeOf(holder).equals(Holders.TRANSACTIONS)) {
            transactions.restoreSend(key, summary);
        } else {
            scheduler.restore(key, summary, count);
        }
    }

    @Override
    public void entries(Holder holder, EntryRun run) {
        Inbox inbox = inboxOf(holder);
        if (inbox == null || run.first.notBefore() > now || transactions.awaitsReceives()) {
            Recovery.super.entries(holder, run);
            return;
        }
        attempts.restore(inbox, run);
        inbox.queue().recover(inbox.entry(run.keys[0], run.first, 0, Entry.Place.STORE, null, now), run, now);
    }

    private @Nullable Inbox inboxOf(Holder holder) {
        if (lastUsed == null || lastUsed.holder().id() != holder.id()) {
            lastUsed = inboxes.get(holder.id());
        }
        return lastUsed;
    }
}
