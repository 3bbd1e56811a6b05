package io.saddlebag.internal.admin;

import static java.util.Objects.requireNonNull;

import io.saddlebag.admin.MessageEdit;
import io.saddlebag.admin.MessageView;
import io.saddlebag.admin.Page;
import io.saddlebag.admin.Progress;
import io.saddlebag.admin.QueueAdmin;
import io.saddlebag.admin.Selection;
import io.saddlebag.admin.Tally;
import io.saddlebag.config.Address;
import io.saddlebag.internal.commit.Inbox;
import io.saddlebag.internal.commit.QueueScan;
import io.saddlebag.internal.queue.Position;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.selector.Selectors;
import io.saddlebag.internal.view.EnvelopeView;
import io.saddlebag.internal.view.Handles;
import io.saddlebag.internal.view.Paging;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations on one queue or subscription, which is looked up anew for each. */
record InboxAdmin(Supplier<ActiveBroker> active, Function<ActiveBroker, Inbox> lookup, Audit audit)
        implements QueueAdmin {
    @Override
    public Page<MessageView> browse(@Nullable String selector, @Nullable String cursor, int limit) {
        Paging.checkLimit(limit);
        ActiveBroker broker = active.get();
        Selector filter =
                selector == null || selector.isBlank() ? null : Selectors.compile(selector, broker.settings());
        Position position = cursor == null ? Position.START : position(cursor);
        QueueScan scan = new QueueScan(lookup.apply(broker), filter, position, Long.MAX_VALUE);
        List<MessageView> items = new ArrayList<>();
        long bytes = 0;
        for (QueueScan.Item item = scan.next(); item != null; item = scan.next()) {
            if (items.size() == limit || bytes > Paging.MAX_BYTES) {
                return new Paging<>(items, Optional.of(cursor(position)));
            }
            items.add(EnvelopeView.of(item.message(), item.entry(), broker.settings()));
            bytes += item.message().size();
            position = Position.of(item.entry());
        }
        return new Paging<>(items, Optional.empty());
    }

    @Override
    public Optional<String> cursorAfter(@Nullable String selector, long count) {
        SelectionScan scan = scan(
                active.get(), selector == null || selector.isBlank() ? Selection.all() : Selection.matching(selector));
        SelectionScan.Selected last = null;
        for (long passed = 0; passed < count && !scan.isExhausted(); passed++) {
            SelectionScan.Selected next = scan.next();
            last = next == null ? last : next;
        }
        return Optional.ofNullable(last).map(found -> cursor(Position.of(found.entry())));
    }

    private static String cursor(Position position) {
        return Paging.cursor(position.lane(), position.due(), position.key());
    }

    private static Position position(String cursor) {
        long[] parts = Paging.parts(cursor, 3);
        return new Position((int) parts[0], parts[1], parts[2]);
    }

    @Override
    public Optional<MessageView> message(String id) {
        return find(Selection.withId(id));
    }

    @Override
    public Optional<MessageView> messageWithHandle(String handle) {
        return find(Selection.withHandle(handle));
    }

    private Optional<MessageView> find(Selection one) {
        ActiveBroker broker = active.get();
        return Optional.ofNullable(scan(broker, one).next())
                .map(found -> EnvelopeView.of(requireNonNull(found.message()), found.entry(), broker.settings()));
    }

    @Override
    public Set<String> waiting(Collection<String> handles) {
        SelectionScan scan = scan(active.get(), Selection.withHandles(handles));
        Set<String> waiting = new HashSet<>();
        for (SelectionScan.Selected found = scan.next(); found != null; found = scan.next()) {
            waiting.add(Handles.of(found.entry(), requireNonNull(found.message())));
        }
        return waiting;
    }

    @Override
    public Tally count(Selection selection) {
        return scan(active.get(), selection).count();
    }

    private SelectionScan scan(ActiveBroker broker, Selection selection) {
        return new SelectionScan(broker.storage(), lookup.apply(broker), selection);
    }

    @Override
    public long delete(Selection selection) {
        return run("deleted", selection, "", (broker, inbox) -> Operation.delete(broker, inbox, selection));
    }

    @Override
    public long move(Selection selection, Address to) {
        return run(
                "moved", selection, " to " + to, (broker, inbox) -> Operation.send(broker, inbox, selection, to, true));
    }

    @Override
    public long copy(Selection selection, Address to) {
        return run(
                "copied",
                selection,
                " to " + to,
                (broker, inbox) -> Operation.send(broker, inbox, selection, to, false));
    }

    @Override
    public long reissue(Selection selection) {
        return run("reissued", selection, "", (broker, inbox) -> Operation.reissue(broker, inbox, selection));
    }

    @Override
    public boolean editAndReissue(String handle, MessageEdit edit) {
        Selection one = Selection.withHandle(handle);
        return run(
                        "edited and reissued",
                        one,
                        " with " + edit,
                        (broker, inbox) -> Operation.editAndReissue(broker, inbox, one, edit))
                > 0;
    }

    @Override
    public Progress startReissue(Selection selection, int messagesPerSecond) {
        if (messagesPerSecond < 1) {
            throw new IllegalArgumentException(
                    "The rate is " + messagesPerSecond + " messages a second; it must be at least 1");
        }
        ActiveBroker broker = active.get();
        Inbox inbox = lookup.apply(broker);
        Operation operation = Operation.reissue(broker, inbox, selection);
        long total = Math.min(inbox.queue().size(), operation.limit());
        audit.log("began to reissue from " + inbox + " at " + messagesPerSecond + " a second (" + selection + ")");
        PacedOperation paced = new PacedOperation(
                broker.timer(),
                broker.stopped(),
                operation,
                messagesPerSecond,
                total,
                done -> log("reissued", done, inbox, "", selection));
        paced.start();
        return paced;
    }

    private long run(String verb, Selection selection, String target, BiFunction<ActiveBroker, Inbox, Operation> make) {
        ActiveBroker broker = active.get();
        Inbox inbox = lookup.apply(broker);
        Operation operation = make.apply(broker, inbox);
        try {
            return operation.finish();
        } finally {
            if (operation.done() > 0) {
                log(verb, operation.done(), inbox, target, selection);
            }
        }
    }

    private void log(String verb, long count, Inbox inbox, String target, Selection selection) {
        audit.log(verb + " " + count + " messages from " + inbox + target + " (" + selection + ")");
    }

    @Override
    public void pause() {
        change("paused ", inbox -> inbox.setPaused(true));
    }

    @Override
    public void resume() {
        change("resumed ", inbox -> inbox.setPaused(false));
    }

    @Override
    public Map<String, String> messageGroups() {
        return lookup.apply(active.get()).queue().groupOwners();
    }

    @Override
    public void removeMessageGroup(String group) {
        change("freed the group " + group + " of ", inbox -> inbox.queue().freeGroup(group));
    }

    private void change(String verb, Consumer<Inbox> change) {
        Inbox inbox = lookup.apply(active.get());
        change.accept(inbox);
        audit.log(verb + inbox);
    }
}
