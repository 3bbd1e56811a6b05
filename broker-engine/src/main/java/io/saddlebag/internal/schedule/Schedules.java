package io.saddlebag.internal.schedule;

import io.saddlebag.admin.MessageView;
import io.saddlebag.admin.Page;
import io.saddlebag.admin.ScheduleAdmin;
import io.saddlebag.admin.ScheduledJob;
import io.saddlebag.internal.core.Engine;
import io.saddlebag.internal.core.EnvelopeView;
import io.saddlebag.internal.core.Slice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists and cancels jobs. */
final class Schedules implements ScheduleAdmin {
    private static final int CANCEL_BATCH = 64;

    private final Engine engine;
    private final Scheduler scheduler;
    private final Jobs jobs;

    private record View(
            String id,
            Optional<String> name,
            Instant nextFiring,
            Duration delay,
            Duration period,
            int repeat,
            Optional<String> cron,
            int fired,
            MessageView message)
            implements ScheduledJob {}

    Schedules(Engine engine, Scheduler scheduler) {
        this.engine = engine;
        this.scheduler = scheduler;
        this.jobs = scheduler.jobs();
    }

    @Override
    public long count() {
        return jobs.index().size();
    }

    @Override
    public Page<ScheduledJob> list(Instant from, Instant to, @Nullable String cursor, int limit) {
        Slice.checkLimit(limit);
        long[] after = cursor == null ? new long[] {millis(from), 0} : Slice.parts(cursor, 2);
        List<ScheduledJob> items = new ArrayList<>();
        long bytes = 0;
        for (JobIndex.Slot slot : jobs.index().after(after[0], after[1], millis(to), limit + 1)) {
            if (limit-- == 0 || bytes > Slice.MAX_BYTES) {
                return new Slice<>(items, Optional.of(Slice.cursor(after)));
            }
            Job job = jobs.read(slot);
            if (job != null) {
                items.add(view(job));
                bytes += job.message().size();
            }
            after = new long[] {slot.due(), slot.key()};
        }
        return new Slice<>(items, Optional.empty());
    }

    @Override
    public Optional<ScheduledJob> job(String idOrName) {
        return find(idOrName).stream()
                .min(Comparator.comparingLong(job -> job.slot().key()))
                .map(this::view);
    }

    @Override
    public boolean cancel(String idOrName) {
        return scheduler.cancel(() -> handles(idOrName)) > 0;
    }

    @Override
    public long cancel(Instant from, Instant to) {
        long lastKey = engine.storage().lastKey();
        long[] after = {millis(from), 0};
        long cancelled = 0;
        for (long[] before = {}; !Arrays.equals(before, after); ) {
            before = after.clone();
            cancelled += scheduler.cancel(() -> nextBatch(after, millis(to), lastKey));
        }
        return cancelled;
    }

    /** Reads the next jobs of a range, and moves the position past them. */
    private List<JobIndex.Handle> nextBatch(long[] position, long until, long lastKey) {
        List<JobIndex.Handle> batch = new ArrayList<>();
        for (JobIndex.Slot slot : jobs.index().after(position[0], position[1], until, CANCEL_BATCH)) {
            if (slot.key() <= lastKey) {
                Job job = jobs.read(slot);
                JobIndex.Handle handle = job != null ? job.handle() : jobs.damaged(slot);
                if (handle != null) {
                    batch.add(handle);
                }
            }
            position[0] = slot.due();
            position[1] = slot.key();
        }
        return batch;
    }

    private List<JobIndex.Handle> handles(String idOrName) {
        List<JobIndex.Handle> found = jobs.handlesWithId(idOrName);
        if (found.isEmpty()) {
            found = jobs.handlesWithName(idOrName);
        }
        return found.isEmpty() ? jobs.handlesWithAlias(idOrName) : found;
    }

    private List<Job> find(String idOrName) {
        List<Job> byId = jobs.withId(idOrName);
        return !byId.isEmpty()
                ? byId
                : jobs.withName(idOrName).stream()
                        .flatMap(job -> jobs.withId(job.id()).stream())
                        .toList();
    }

    private ScheduledJob view(Job job) {
        Schedule schedule = job.schedule();
        MessageView message = new EnvelopeView(
                job.message(), job.message().timestamp(), job.slot().due(), 0, engine.settings());
        return new View(
                job.id(),
                Optional.ofNullable(schedule.name()),
                Instant.ofEpochMilli(job.slot().due()),
                Duration.ofMillis(schedule.delay()),
                Duration.ofMillis(schedule.period()),
                schedule.repeat(),
                Optional.ofNullable(schedule.cron()),
                job.slot().fired(),
                message);
    }

    private static long millis(Instant time) {
        try {
            return time.toEpochMilli();
        } catch (ArithmeticException beyondRange) {
            return time.isBefore(Instant.EPOCH) ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
    }
}
