package io.saddlebag.internal.camel.library;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.admin.BrokerFigures;
import io.saddlebag.admin.DeadLetter;
import io.saddlebag.admin.DestinationFigures;
import io.saddlebag.admin.MessageView;
import io.saddlebag.admin.Page;
import io.saddlebag.admin.QueueAdmin;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Rights;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Reports each dead letter as the broker announces it, and at first those that the route has missed. */
final class DeadLetterLog implements BrokerTask {
    /** The most text that may wait for a slow endpoint. Further reports go straight to the log. */
    private static final long MAX_WAITING_CHARS = 8 << 20;

    private static final String ID = "deadLetterId";
    private static final String QUEUE = "deadLetterQueue";

    private final Address queues;
    private final ReportedLetters reported = new ReportedLetters();

    /** By {@link #keyOf}, oldest first. */
    @GuardedBy("this")
    private final Map<String, Heard> waiting = new LinkedHashMap<>();

    @GuardedBy("this")
    private long waitingChars;

    private BrokerAdmin.@Nullable Registration listening;
    private boolean caughtUp;
    private long listeningSince;

    private record Heard(String key, long time, Report report) {}

    DeadLetterLog(Parameters given) {
        queues = given.queues();
    }

    @Override
    public void checkRights(Rights rights) {
        BrokerTask.named(queues).forEach(queue -> rights.require(Rights.Right.READ, queue));
    }

    @Override
    public void begin(Context context) {
        listening = context.admin().listen(event -> {
            if (event.type() == BrokerEvent.Type.DEAD_LETTERED) {
                event.message()
                        .filter(letter -> queues.matches(letter.destination()))
                        .ifPresent(letter -> hear(context, letter));
            }
        });
        listeningSince = context.host().timer().now();
        caughtUp = false;
    }

    private void hear(Context context, MessageView letter) {
        Heard heard = new Heard(
                keyOf(letter), letter.deadLetter().orElseThrow().time().toEpochMilli(), report(letter));
        if (!reported.contains(heard.time(), heard.key().hashCode()) && (isReport(letter) || !offer(heard))) {
            tell(context, heard, context::log);
        }
        context.wake();
    }

    private void tell(Context context, Heard heard, Consumer<Report> how) {
        if (mayTell(context, heard.report())) {
            how.accept(heard.report());
        }
        reported.add(heard.time(), heard.key().hashCode());
    }

    /** Asked as a report leaves, since dead letters are heard of before the login is checked. */
    private static boolean mayTell(Context context, Report report) {
        return context.rights()
                .include(
                        Rights.Right.READ,
                        Address.queue(String.valueOf(report.headers().get(QUEUE))));
    }

    /** If a report that died were sent in its turn, it could die too, and so on for ever. */
    private static boolean isReport(MessageView letter) {
        return letter.properties().containsKey(ID);
    }

    @Override
    public long run(Context context, long now) {
        if (!caughtUp) {
            catchUp(context);
            caughtUp = true;
        }
        while (!context.isOver()) {
            Heard heard = poll();
            if (heard == null) {
                break;
            }
            tell(context, heard, context::send);
        }
        if (isUpToDate()) {
            reported.save(context.host(), context.routeId());
        }
        return NEVER;
    }

    /** A crash loses the waiting reports, and what expired meanwhile is dead-lettered before the routes start. */
    private void catchUp(Context context) {
        BrokerAdmin admin = context.admin();
        BrokerFigures broker = admin.figures();
        long started = broker.now().minus(broker.uptime()).toEpochMilli();
        reported.load(context.host(), context.routeId(), started);
        reported.save(context.host(), context.routeId()); // A first run may crash before it is ever up to date.
        String selector = DeadLetter.TIME + " BETWEEN " + reported.since() + " AND " + listeningSince;
        for (DestinationFigures queue : admin.destinations()) {
            Address address = queue.address();
            if (queue.isDeadLetterQueue()
                    && queues.matches(address)
                    && context.rights().include(Rights.Right.READ, address)
                    && queue.counters().queueSize() > 0) {
                catchUp(context, admin.queue(address), selector);
            }
        }
    }

    private void catchUp(Context context, QueueAdmin queue, String selector) {
        String cursor = null;
        do {
            Page<MessageView> page = queue.browse(selector, cursor, QueueAdmin.MAX_PAGE_SIZE);
            page.items().stream()
                    .filter(letter -> letter.deadLetter().isPresent())
                    .forEach(letter -> hear(context, letter));
            cursor = page.next().orElse(null);
        } while (cursor != null);
    }

    @Override
    public void end(Context context) {
        requireNonNull(listening).close();
        for (Heard heard = poll(); heard != null; heard = poll()) {
            tell(context, heard, context::log);
        }
    }

    private synchronized boolean isUpToDate() {
        return waiting.isEmpty();
    }

    private synchronized boolean offer(Heard heard) {
        if (waitingChars >= MAX_WAITING_CHARS) {
            return false;
        }
        if (waiting.putIfAbsent(heard.key(), heard) == null) {
            waitingChars += heard.report().text().length();
        }
        return true;
    }

    private synchronized @Nullable Heard poll() {
        Iterator<Heard> oldest = waiting.values().iterator();
        if (!oldest.hasNext()) {
            return null;
        }
        Heard heard = oldest.next();
        oldest.remove();
        waitingChars -= heard.report().text().length();
        return heard;
    }

    /** Tells deaths apart, since the one that happens as the route starts may be both announced and found. */
    private static String keyOf(MessageView letter) {
        DeadLetter death = letter.deadLetter().orElseThrow();
        return List.of(letter.id(), death.origin(), death.clientId(), death.subscription(), death.reissues())
                .toString();
    }

    /** The headers are not named as a dead letter's properties are, or a report on a queue would pass for one. */
    private static Report report(MessageView letter) {
        DeadLetter death = letter.deadLetter().orElseThrow();
        Map<String, Object> headers = new LinkedHashMap<>();
        headers.put(ID, letter.id());
        headers.put(QUEUE, letter.destination().name());
        headers.put("deadLetterOrigin", death.origin().toString());
        headers.put("deadLetterReason", death.reason());
        headers.put("deadLetterAttempts", death.attempts());
        headers.put("deadLetterReissues", death.reissues());
        StringBuilder text = new StringBuilder("Dead letter " + letter.id() + " from " + death.origin() + " is on "
                + letter.destination().name() + ": " + death.reason() + ", deliveries " + death.attempts());
        death.subscription().ifPresent(name -> {
            headers.put("deadLetterSubscription", name);
            text.append(", subscription ").append(name);
        });
        death.routeId().ifPresent(route -> {
            headers.put("deadLetterRouteId", route);
            text.append(", route ").append(route);
        });
        letter.traceId().ifPresent(trace -> {
            headers.put("deadLetterTraceId", trace);
            text.append(", trace id ").append(trace);
        });
        death.exception().ifPresent(exception -> {
            headers.put("deadLetterException", exception);
            text.append(", ").append(exception);
        });
        return new Report(Level.WARN, text.toString(), headers);
    }
}
