package io.saddlebag.internal.admin;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.Selection;
import io.saddlebag.config.Address;
import io.saddlebag.internal.core.Destination;
import io.saddlebag.internal.core.Engine;
import io.saddlebag.internal.core.Epitaph;
import io.saddlebag.internal.core.FlowControl;
import io.saddlebag.internal.core.Inbox;
import io.saddlebag.internal.core.Origin;
import io.saddlebag.internal.core.Placement;
import io.saddlebag.internal.core.Router;
import io.saddlebag.internal.core.Scan;
import io.saddlebag.internal.core.Subscription;
import io.saddlebag.internal.core.Transfer;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.queue.Entry;
import io.saddlebag.internal.queue.Outcome;
import io.saddlebag.internal.queue.Position;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.selector.Selectors;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies one action to the selected messages of a queue, a batch at a time. Each batch is one transfer. */
final class Operation {
    private static final int BATCH_MESSAGES = 1000;
    private static final long BATCH_BYTES = 2 << 20;

    private final Engine engine;
    private final Inbox inbox;
    private final Scan scan;
    private final Action action;
    /** The selected ids that have not been met yet; null if the selection is not by id. */
    private final @Nullable Set<String> ids;

    private final boolean reads;
    private final long limit;

    private final AtomicLong done = new AtomicLong();
    private boolean exhausted;

    /** What is done with each message. */
    private record Action(boolean removes, @Nullable Function<Envelope, List<Placement>> placements) {}

    private Operation(Engine engine, Inbox inbox, Selection selection, Action action) {
        this.engine = engine;
        this.inbox = inbox;
        this.action = action;
        Selector selector = selection.selector().map(Selectors::compile).orElse(null);
        scan = new Scan(inbox, selector, Position.START, engine.storage().lastKey());
        ids = selection.ids().map(HashSet::new).orElse(null);
        reads = selector != null || ids != null || action.placements() != null;
        limit = selection.limit();
    }

    static Operation delete(Engine engine, Inbox inbox, Selection selection) {
        return new Operation(engine, inbox, selection, new Action(true, null));
    }

    static Operation send(Engine engine, Inbox inbox, Selection selection, Address to, boolean removes) {
        if (to.isTemporary()) {
            engine.destinations().require(to);
        }
        return new Operation(
                engine,
                inbox,
                selection,
                new Action(removes, message -> engine.router().route(Router.readdress(message, to), Origin.BROKER)));
    }

    static Operation reissue(Engine engine, Inbox inbox, Selection selection) {
        return new Operation(engine, inbox, selection, new Action(true, message -> backToOrigin(engine, message)));
    }

    /** Straight into the inbox where it failed: a topic's other subscribers, or a forwarding's targets, have had it. */
    private static List<Placement> backToOrigin(Engine engine, Envelope deadLetter) {
        Epitaph epitaph = Epitaph.read(deadLetter);
        if (epitaph == null) {
            return List.of();
        }
        Address origin = epitaph.origin();
        Inbox target = null;
        if (epitaph.subscription().isPresent()) {
            Subscription subscription = engine.subscriptions()
                    .find(
                            epitaph.clientId().orElse(null),
                            epitaph.subscription().get());
            target = subscription != null && subscription.terms().topic().matches(origin) ? subscription.inbox() : null;
        } else if (origin.isQueue() && !origin.isComposite()) {
            Destination queue = origin.isTemporary()
                    ? engine.destinations().find(origin)
                    : engine.destinations().open(origin);
            target = queue == null ? null : queue.inboxes().get(0);
        }
        return target == null ? List.of() : List.of(Placement.directly(epitaph.revive(deadLetter), target));
    }

    long done() {
        return done.get();
    }

    boolean isFinished() {
        return exhausted || done.get() >= limit || (ids != null && ids.isEmpty());
    }

    long finish() {
        while (!isFinished()) {
            step(BATCH_MESSAGES);
        }
        return done.get();
    }

    /** Deals with one batch of no more than this many messages. */
    void step(long most) {
        Transfer transfer = new Transfer(engine);
        long wanted = Math.min(Math.min(most, BATCH_MESSAGES), limit - done.get());
        long staged = 0;
        try {
            for (long bytes = 0; staged < wanted && bytes < BATCH_BYTES && !isFinished(); ) {
                long size = reads ? stageNextMessage(transfer) : stageNextEntry(transfer);
                staged += size > 0 ? 1 : 0;
                bytes += size;
            }
        } catch (RuntimeException e) {
            transfer.abort();
            throw e;
        }
        transfer.commit();
        done.addAndGet(staged);
    }

    /** A purge reads no bodies. Returns 1, or 0 if nothing was staged. */
    private long stageNextEntry(Transfer transfer) {
        Entry entry = scan.nextEntry();
        exhausted = entry == null;
        return entry != null && withdraw(transfer, entry) ? 1 : 0;
    }

    /** Returns the size of the message, or 0 if nothing was staged. */
    private long stageNextMessage(Transfer transfer) {
        Scan.Item item = scan.next();
        exhausted = item == null;
        if (item == null || (ids != null && !ids.remove(item.message().id().toString()))) {
            return 0;
        }
        List<Placement> placements =
                action.placements() == null ? List.of() : action.placements().apply(item.message());
        if (action.placements() != null && placements.isEmpty()) {
            return 0;
        }
        if (!action.removes()) {
            requireRoom(placements);
        } else if (!withdraw(transfer, item.entry())) {
            return 0;
        }
        transfer.add(placements);
        return item.message().size();
    }

    private boolean withdraw(Transfer transfer, Entry entry) {
        Claim claim = inbox.queue().withdraw(entry);
        if (claim != null) {
            transfer.remove(claim, Outcome.REMOVED);
        }
        return claim != null;
    }

    /** Copies take more room; moves do not, and may be the way out of a full store. */
    private void requireRoom(List<Placement> placements) {
        FlowControl.Refusal refusal = engine.flow().check(placements, 0);
        if (refusal != null) {
            throw new BrokerException(
                    BrokerException.Reason.NO_SPACE,
                    "Stopped after " + done.get() + " copies to " + refusal.destination() + ": " + refusal.reason());
        }
    }
}
