package io.saddlebag.internal.queue;

import io.saddlebag.internal.store.EntryRun;
import io.saddlebag.internal.time.Faults;
import io.saddlebag.internal.time.Timer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts entries into a queue's backlog, and sees to it that their delays end and that they expire. Call it under the
 * queue's lock, which it takes itself when its alarm rings.
 *
 * <p>Entries come and go with their due times on the wall clock. In the backlog those are on the steady clock.
 */
final class QueueDeadlines {
    private static final long RETRY_MILLIS = 1000;

    private final MessageQueue queue;
    private final QueueOwner owner;
    private final Timer timer;
    private final Backlog backlog;
    private final Dispatcher dispatcher;
    private final QueueCounters counters;
    private final long sweepMillis;
    private final long origin;

    /** Most queues never need one. */
    private @Nullable QueueAlarm alarm;

    private boolean closed;

    QueueDeadlines(
            MessageQueue queue,
            QueueOwner owner,
            Timer timer,
            Backlog backlog,
            Dispatcher dispatcher,
            QueueCounters counters,
            long sweepMillis) {
        this.queue = queue;
        this.owner = owner;
        this.timer = timer;
        this.backlog = backlog;
        this.dispatcher = dispatcher;
        this.counters = counters;
        this.sweepMillis = sweepMillis;
        this.origin = timer.steady();
    }

    private QueueAlarm alarm() {
        if (alarm == null) {
            alarm = new QueueAlarm(timer, origin, sweepMillis, this::onAlarm);
        }
        return alarm;
    }

    /** Drops whatever is placed from now on. */
    void close() {
        closed = true;
        if (alarm != null) {
            alarm.cancel();
        }
    }

    /** Ends the delays that are over, without waiting for the alarm. */
    void catchUp() {
        if (alarm != null && alarm.awaitsDelay()) {
            promoteDue();
        }
    }

    void place(Entry entry, long now) {
        if (closed) {
            counters.left(Outcome.DROPPED, 1);
            entry.releaseCachedMessage();
            return;
        }
        if (entry.due() == 0) {
            dispatcher.rewindTo(entry);
        } else {
            alarm().ringBy(entry.due());
        }
        if (entry.expiration() != 0) {
            alarm().sweepAfter(entry.expiration(), now);
        }
        backlog.add(entry); // Last, so that a fault leaves the entry with the caller.
    }

    /** Places a run of ready messages at start-up, when the queue is open and has no consumer. */
    void placeAll(Entry first, EntryRun run, long now) {
        long expiration = backlog.addAll(first, run);
        if (expiration != Long.MAX_VALUE) {
            alarm().sweepAfter(expiration, now);
        }
    }

    /** Returns an entry to the backlog that no claim holds, and that a fault would therefore lose. */
    void restore(Entry entry, long due) {
        for (int attempt = 1; ; attempt++) {
            try {
                place(entry.with(entry.deliveries(), due), timer.now());
                return;
            } catch (Throwable fault) {
                if (!Faults.mayRepeat("keep a message in its queue", fault, attempt)) {
                    throw fault;
                }
            }
        }
    }

    /** The wall clock may have been set back since the sender read it. */
    Entry delayedFrom(long now, Entry entry) {
        long latest = Timer.plus(timer.steady(), entry.due() - now);
        return entry.with(entry.deliveries(), Math.min(latest, timer.toSteady(entry.due())));
    }

    Entry toSteady(Entry entry) {
        return entry.due() == 0 ? entry : entry.with(entry.deliveries(), timer.toSteady(entry.due()));
    }

    Entry toWall(Entry entry) {
        return entry.due() == 0 ? entry : entry.with(entry.deliveries(), timer.toWall(entry.due()));
    }

    /** Ends the delays that are over, of messages and of the consumers that wait for them, and plans for the rest. */
    private void promoteDue() {
        long steady = timer.steady();
        if (alarm().isAhead(steady)) {
            return;
        }
        for (Entry entry = backlog.takeDue(steady); entry != null; entry = backlog.takeDue(steady)) {
            restore(entry, 0);
        }
        alarm().ringBy(backlog.nextDue());
        for (QueueConsumer consumer : dispatcher.consumers()) {
            if (consumer.blockedUntil > steady) {
                alarm().ringBy(consumer.blockedUntil);
            } else {
                consumer.blockedUntil = 0;
            }
        }
    }

    void block(QueueConsumer consumer, Entry awaited) {
        if (consumer.blockedUntil == 0) {
            consumer.awaited = new ArrayList<>();
        }
        consumer.awaited.add(Position.of(awaited));
        consumer.blockedUntil = Math.max(consumer.blockedUntil, awaited.due());
    }

    List<Claim> takeExpiredRun(EntryList.Cursor cursor, long now) {
        List<Claim> claims = new ArrayList<>();
        while (claims.size() < MessageQueue.STEP && cursor.exists() && cursor.isExpired(now)) {
            claims.add(new Claim(owner, backlog.take(cursor), null));
        }
        return claims;
    }

    private void onAlarm() {
        orRingAgain(this::promoteAndSweep);
    }

    private void orRingAgain(Runnable task) {
        try {
            task.run();
        } catch (Throwable fault) {
            Faults.log("look after a queue's deadlines", fault);
            Faults.repeat("set a queue's alarm", this::ringAgain);
        }
    }

    private void ringAgain() {
        synchronized (queue) {
            alarm().cancel();
            alarm().ringBy(timer.steady() + RETRY_MILLIS);
            alarm().sweepBy(timer.now() + RETRY_MILLIS);
        }
    }

    private void promoteAndSweep() {
        List<Claim> expired = new ArrayList<>();
        long now = timer.now();
        boolean sweep;
        synchronized (queue) {
            sweep = alarm().rang(now);
            promoteDue();
            if (sweep) {
                List<Entry> taken = backlog.takeExpired(now, MessageQueue.STEP);
                try {
                    taken.forEach(entry -> expired.add(new Claim(owner, toWall(entry), null)));
                } catch (Throwable fault) {
                    for (Entry entry : taken) {
                        restore(entry, entry.due());
                    }
                    throw fault;
                }
            }
        }
        queue.wakeNext();
        if (!expired.isEmpty()) {
            Faults.repeat(
                    "expire messages",
                    () -> timer.runBlocking(() -> orRingAgain(() -> planSweep(now, owner.expire(expired)))));
        } else if (sweep) {
            planSweep(now, true);
        }
    }

    private void planSweep(long now, boolean mayGoOn) {
        synchronized (queue) {
            long deadline = backlog.deadline();
            if (deadline < now && mayGoOn) {
                alarm().sweepBy(timer.now());
            } else {
                alarm().sweepAfter(deadline, timer.now());
            }
        }
    }
}
