package io.saddlebag.internal.schedule;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.internal.core.Engine;
import io.saddlebag.internal.core.Holders;
import io.saddlebag.internal.core.Transfer;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Summary;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs in the store and in the index, which change together when a transfer commits. Thread-safe. */
final class Jobs {
    private final Engine engine;
    private final JobIndex index;
    private final Runnable onNewTime;

    @GuardedBy("this")
    private @Nullable Holder holder;

    Jobs(Engine engine, Runnable onNewTime) {
        this.engine = engine;
        this.index = new JobIndex(engine.flow().index());
        this.onNewTime = onNewTime;
    }

    JobIndex index() {
        return index;
    }

    synchronized void restore(Holder restored) {
        holder = restored;
    }

    /** Declared at first use, so that a broker with no schedules stores nothing for them. */
    synchronized Holder holder() {
        if (holder == null) {
            holder = Holders.ofScheduler(engine.storage().nextKey());
            engine.storage().store().defer(List.of(new Change.Declare(holder)));
        }
        return holder;
    }

    void add(Transfer transfer, Envelope message, @Nullable String name, long due, int fired) {
        JobIndex.Slot slot = new JobIndex.Slot(engine.storage().nextKey(), due, fired);
        long tag = JobIndex.tag(message.id().toString(), name);
        Summary summary = new Summary(message.priority(), false, transfer.now(), 0, due, tag);
        transfer.record(new Change.Add(slot.key(), message, summary, List.of(holder())));
        if (fired > 0) {
            transfer.record(new Change.Update(holder(), slot.key(), fired, due));
        }
        transfer.onEnd(committed -> {
            if (committed) {
                index.add(slot, tag);
                onNewTime.run();
            }
        });
    }

    void move(Transfer transfer, Job job, long due, int fired) {
        JobIndex.Slot slot = new JobIndex.Slot(job.slot().key(), due, fired);
        long tag = job.tag();
        transfer.record(new Change.Update(holder(), slot.key(), fired, due));
        transfer.onEnd(committed -> {
            if (committed) {
                index.move(slot, tag);
            }
        });
    }

    void remove(Transfer transfer, Job job) {
        long key = job.slot().key();
        long tag = job.tag();
        transfer.record(new Change.Remove(holder(), key));
        transfer.onEnd(committed -> {
            if (committed) {
                index.remove(key, tag);
            }
        });
    }

    /** Null if the job has gone since its slot was read. */
    @Nullable
    Job read(JobIndex.Slot slot) {
        Envelope message = engine.storage().store().read(holder(), slot.key());
        return message == null ? null : new Job(slot, message, Schedule.of(message.properties()));
    }

    /** A job, and any runs of its cron that have become jobs of their own. */
    List<Job> withId(String id) {
        return read(index.withId(id)).filter(job -> job.id().equals(id)).toList();
    }

    /** Oldest first. There is more than one only just after two senders used a name at once. */
    List<Job> withName(String name) {
        return read(index.withName(name))
                .filter(job -> name.equals(job.schedule().name()))
                .toList();
    }

    private Stream<Job> read(List<JobIndex.Slot> slots) {
        return slots.stream().map(this::read).filter(Objects::nonNull);
    }
}
