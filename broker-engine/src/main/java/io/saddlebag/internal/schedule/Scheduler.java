package io.saddlebag.internal.schedule;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.ScheduleAdmin;
import io.saddlebag.config.Address;
import io.saddlebag.config.BrokerSettings;
import io.saddlebag.config.Limit;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.commit.Origin;
import io.saddlebag.internal.commit.Placement;
import io.saddlebag.internal.commit.Transfer;
import io.saddlebag.internal.commit.Transfers;
import io.saddlebag.internal.destination.Destinations;
import io.saddlebag.internal.destination.Interceptor;
import io.saddlebag.internal.destination.Router;
import io.saddlebag.internal.limits.FlowControl;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.IdSource;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.Summary;
import io.saddlebag.internal.time.Faults;
import io.saddlebag.internal.time.Timer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Takes jobs and fires them on the broker's timer. A firing and the job's new state are one transfer, so a crash neither
 * doubles nor skips one.
 */
public final class Scheduler {
    public static final String NAME_PROPERTY = "AMQ_SCHEDULED_NAME";
    public static final String CRON_PROPERTY = Schedule.CRON;

    private static final int BATCH_JOBS = 256;
    private static final long BATCH_BYTES = 2 << 20;
    /** How long a job rests when it cannot be fired, and how late one must be to count as having been held up. */
    private static final long REST_MILLIS = 1000;

    private static final long DAMAGED_REST_MILLIS = 60_000;

    final BrokerSettings settings;
    private final Transfers transfers;
    private final FlowControl flow;
    private final Destinations destinations;
    private final Router router;
    private final Timer timer;
    private final long startedAt;
    private final Jobs jobs;
    private final ClockChanges clockChanges;
    private final IdSource ids = new IdSource();

    /** Held while jobs are fired or cancelled, commit included, so that nothing fires once a cancel has returned. */
    private final Object firing = new Object();

    /** Keeps alarms that ring while the disk is busy from piling up. */
    private final AtomicBoolean firingPlanned = new AtomicBoolean();

    @GuardedBy("this")
    private Timer.@Nullable Alarm alarm;

    @GuardedBy("this")
    private long alarmTime = Long.MAX_VALUE;

    /** The named jobs of open transfers, which the index has not yet, so that the same transfer can cancel them. */
    private final Map<UncommittedName, JobIndex.Handle> uncommitted = new ConcurrentHashMap<>();

    private record UncommittedName(Transfer transfer, String name, Set<Address> targets) {}

    public Scheduler(
            BrokerSettings settings, Transfers transfers, FlowControl flow, Destinations destinations, Router router) {
        this.settings = settings;
        this.transfers = transfers;
        this.flow = flow;
        this.destinations = destinations;
        this.router = router;
        this.jobs = new Jobs(transfers.storage(), flow.index(), this::setAlarm);
        this.timer = transfers.timer();
        this.startedAt = timer.steady();
        this.clockChanges = new ClockChanges(timer, jobs);
    }

    /** Call once the store is open. Registers the service that manages jobs by message. */
    public void start(BiConsumer<String, Interceptor> services) {
        services.accept(SchedulerManagement.NAME, new SchedulerManagement(transfers, flow, router, this));
        setAlarm();
    }

    public long count() {
        return jobs.index().size();
    }

    public ScheduleAdmin admin() {
        return new JobAdmin(this, Rights.ALL);
    }

    /** Whether the message asks for a schedule; {@code INVALID_MESSAGE} if it asks wrongly. */
    public boolean isRequestedBy(Envelope message) {
        if (!Schedule.isMentionedIn(message.properties())) {
            return false;
        }
        if (cancels(message)) {
            return true;
        }
        Schedule schedule = Schedule.of(message.properties());
        if (schedule.cron() != null) {
            schedule.firstAfter(timer.now(), zone()); // Throws if it is malformed or never matches.
        }
        schedule.refuseBurst();
        return true;
    }

    /** Why a job of this size cannot be taken now, or null if it can. */
    public @Nullable String refusal(long bytes) {
        Store store = transfers.storage().store();
        Optional<Limit> own = settings.usage().jobSchedulerLimit();
        if (own.isPresent()) {
            long limit = own.get().resolve(store.figures().limitBytes());
            if (store.bytesHeld(jobs.holder()) >= limit) {
                return "the scheduler is at its limit (jobSchedulerLimit, or <jobSchedulerUsage>) of " + limit
                        + " bytes";
            }
        }
        String reason = flow.indexRefusal();
        return reason != null ? reason : store.refusal(jobs.holder().destination(), bytes);
    }

    /** Whether a message that is for the scheduler only cancels a job, which needs no room. */
    public static boolean cancels(Envelope message) {
        return Schedule.cancelledBy(message.properties()) != null;
    }

    /** Makes the message a job, or cancels the job that it names, when the transfer commits. */
    public void add(Transfer transfer, Envelope sent) {
        String cancelled = Schedule.cancelledBy(sent.properties());
        if (cancelled != null) {
            remove(transfer, new UncommittedName(transfer, cancelled, Job.targetsOf(sent)));
            return;
        }
        Schedule schedule = Schedule.of(sent.properties());
        // The time to live is kept as the distance between the timestamp and the expiration.
        Envelope message = sent.timestamp() == 0
                ? sent.toBuilder().timestamp(transfer.now()).build()
                : sent;
        String name = schedule.name();
        UncommittedName named = name == null ? null : new UncommittedName(transfer, name, Job.targetsOf(message));
        if (named != null) {
            remove(transfer, named);
            transfer.onEnd(committed -> {
                uncommitted.remove(named);
                timer.after(0, () -> timer.runBlocking(() -> settleName(named.name(), named.targets())));
            });
        }
        clockChanges.adding(transfer, now -> {
            long due = schedule.firstAfter(Math.max(now, message.deliveryTime()), zone());
            JobIndex.Handle job = jobs.add(transfer, message, name, due, 0);
            if (named != null) {
                uncommitted.put(named, job);
            }
        });
    }

    /** Only on the message's own destination, to which the sender has shown the right to write. */
    private void remove(Transfer transfer, UncommittedName named) {
        JobIndex.Handle own = uncommitted.remove(named);
        if (own != null) {
            jobs.remove(transfer, own);
        } else {
            jobs.withRuns(jobs.withName(named.name(), named.targets()))
                    .forEach(old -> jobs.remove(transfer, old.handle()));
        }
    }

    public void restore(Holder holder) {
        jobs.restore(holder);
    }

    public void restore(long key, Summary summary, int count) {
        jobs.index().add(new JobIndex.Slot(key, summary.notBefore(), count), summary.tag(), JobIndex.UNPLACED);
    }

    Jobs jobs() {
        return jobs;
    }

    /** Removes the jobs that the search finds, and returns how many. */
    @CanIgnoreReturnValue
    int cancel(Supplier<List<JobIndex.Handle>> search) {
        synchronized (firing) {
            List<JobIndex.Handle> found = search.get();
            try (Transfer transfer = transfers.begin()) {
                found.forEach(job -> jobs.remove(transfer, job));
                transfer.commit();
            }
            return found.size();
        }
    }

    /** Two sends of one name that commit together do not see each other; the later one wins here. */
    private void settleName(String name, Set<Address> targets) {
        cancel(() -> {
            List<JobIndex.Handle> named =
                    jobs.withName(name, targets).stream().map(Job::handle).toList();
            return named.subList(0, Math.max(0, named.size() - 1));
        });
    }

    private void setAlarm() {
        setAlarm(clockChanges.nextTurn());
    }

    private synchronized void setAlarm(long time) {
        if (time < alarmTime) {
            Timer.Alarm sooner = onBothClocks(time);
            if (alarm != null) {
                alarm.cancel();
            }
            alarm = sooner;
            alarmTime = time;
        }
    }

    /** Whichever way the wall clock is set meanwhile, one of them rings in time. */
    private Timer.Alarm onBothClocks(long time) {
        Timer.Alarm byWall = timer.at(time, this::planFiring);
        Timer.Alarm bySteady = timer.atSteady(timer.toSteady(time), this::planFiring);
        return () -> {
            byWall.cancel();
            bySteady.cancel();
        };
    }

    private void planFiring() {
        if (firingPlanned.compareAndSet(false, true)) {
            try {
                timer.runBlocking(this::onAlarm);
            } catch (RuntimeException | Error e) {
                firingPlanned.set(false);
                throw e;
            }
        }
    }

    private void onAlarm() {
        firingPlanned.set(false);
        synchronized (this) {
            alarmTime = Long.MAX_VALUE;
            if (alarm != null) {
                alarm.cancel();
            }
        }
        try {
            fireDue();
            setAlarm();
        } catch (RuntimeException | Error e) {
            Faults.repeat("plan the next firing", () -> setAlarm(timer.now() + REST_MILLIS));
            LoggerFactory.getLogger(Scheduler.class).warn("Scheduled messages are held up: {}", e.toString());
        }
    }

    private void fireDue() {
        synchronized (firing) {
            try (Transfer transfer = transfers.begin()) {
                if (clockChanges.catchUp(transfer)) {
                    transfer.commit();
                    return;
                }
                long bytes = 0;
                for (JobIndex.Slot slot : jobs.index().after(Long.MIN_VALUE, 0, transfer.now(), BATCH_JOBS)) {
                    if (bytes >= BATCH_BYTES) {
                        break;
                    }
                    Job job = jobs.read(slot);
                    JobIndex.Handle damaged = job == null ? jobs.damaged(slot) : null;
                    if (job != null) {
                        fire(transfer, job);
                        bytes += job.message().size();
                    } else if (damaged != null) {
                        putOff(slot, damaged.tag(), transfer.now() + DAMAGED_REST_MILLIS);
                    }
                }
                transfer.commit();
            }
        }
    }

    private void fire(Transfer transfer, Job job) {
        if (isReplaced(job)) {
            jobs.remove(transfer, job.handle());
            return;
        }
        Envelope delivery = job.delivery(ids, transfer.now());
        List<Placement> placements = router.route(delivery, Origin.BROKER);
        if (placements.isEmpty()) { // Its temporary destination has gone for good.
            jobs.remove(transfer, job.handle());
            destinations.countStray();
            return;
        }
        if (mustWaitForRoom(job, placements)) {
            putOff(job.slot(), job.tag(), transfer.now() + REST_MILLIS);
            return;
        }
        transfer.add(placements);
        advance(transfer, job);
    }

    /** In the index alone, so a restart finds the job overdue. */
    private void putOff(JobIndex.Slot slot, long tag, long until) {
        jobs.index().move(new JobIndex.Slot(slot.key(), until, slot.fired()), tag);
    }

    /**
     * A last persistent delivery frees as much as it takes, so no limit holds it back. Nor does one hold a delivery to
     * empty queues: the jobs themselves may be what fills the limit, and then only firing makes room.
     */
    private boolean mustWaitForRoom(Job job, List<Placement> placements) {
        return !(job.isAtLastFiring() && job.message().persistent())
                && flow.check(placements, 0) != null
                && placements.stream()
                        .flatMap(placement -> placement.inboxes().stream())
                        .anyMatch(inbox -> inbox.queue().size() > 0);
    }

    private boolean isReplaced(Job job) {
        String name = job.schedule().name();
        return name != null
                && jobs.candidates(name, job.targets()).size() > 1
                && jobs.withName(name, job.targets()).stream()
                        .anyMatch(other -> other.slot().key() > job.slot().key());
    }

    /** Moves a job that has just fired to its next time, or ends it. */
    private void advance(Transfer transfer, Job job) {
        Schedule schedule = job.schedule();
        long due = job.slot().due();
        // Counted from when it was due, so periods do not drift; but after downtime from now, so repeats do not bunch.
        boolean heldUp =
                due < timer.toWall(startedAt) || transfer.now() - due > Math.max(REST_MILLIS, schedule.period());
        long firedAt = heldUp ? transfer.now() : due;
        int fired = job.slot().fired() + 1;
        boolean runGoesOn = fired <= schedule.repeat();
        if (schedule.cron() == null) {
            if (runGoesOn) {
                jobs.move(transfer, job, firedAt + schedule.period(), fired);
            } else {
                jobs.remove(transfer, job.handle());
            }
            return;
        }
        long nextRun = schedule.runAfter(runGoesOn ? firedAt : Math.max(due, transfer.now()), zone());
        if (runGoesOn && firedAt + (schedule.repeat() - fired + 1L) * schedule.period() < nextRun) {
            jobs.move(transfer, job, firedAt + schedule.period(), fired);
            return;
        }
        if (runGoesOn) { // This run would outlast the start of the next, so it goes on as a job of its own.
            jobs.add(transfer, job.singleRun(), null, firedAt + schedule.period(), fired);
        }
        jobs.move(transfer, job, nextRun, 0);
    }

    private ZoneId zone() {
        return settings.schedulerTimeZone();
    }
}
