package io.saddlebag.internal.monitor.jmx;

import static io.saddlebag.internal.monitor.jmx.BeanType.Parameter.text;

import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.admin.ScheduleAdmin;
import io.saddlebag.admin.ScheduledJob;
import io.saddlebag.config.BrokerSettings;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;

/** The scheduler, for one request. Its times are text in the scheduler's time zone. */
record SchedulerBean(BrokerAdmin admin, BrokerSettings settings) {
    static final BeanType<SchedulerBean> TYPE = new BeanType<>("JobScheduler");

    /** Collectors read every attribute on every visit, so a table must not grow with the backlog. */
    private static final int TABLE_LIMIT = 1000;

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    private static final OpenRows<Row> JOBS = new OpenRows<>("Job", "jobId");

    private record Row(ScheduledJob job, SchedulerBean scheduler) {}

    static {
        JOBS.column("jobId", SimpleType.STRING, row -> row.job.id());
        JOBS.column("cronEntry", SimpleType.STRING, row -> row.job.cron().orElse(""));
        JOBS.column(
                "start",
                SimpleType.STRING,
                row -> row.scheduler.format(row.job.message().arrival()));
        JOBS.column("next", SimpleType.STRING, row -> row.scheduler.format(row.job.nextFiring()));
        JOBS.column("delay", SimpleType.LONG, row -> row.job.delay().toMillis());
        JOBS.column("period", SimpleType.LONG, row -> row.job.period().toMillis());
        JOBS.column("repeat", SimpleType.INTEGER, row -> row.job.repeat());
        JOBS.column(
                "destinationName",
                SimpleType.STRING,
                row -> row.job.message().destination().toString());

        TYPE.intValue("ScheduledMessageCount", s -> s.schedules().count());
        TYPE.text("NextScheduleTime", s -> s.nextFiring().map(s::format).orElse(""));
        TYPE.attribute("AllJobs", TabularData.class, s -> s.jobs(Instant.MIN, Instant.MAX));
        TYPE.attribute(
                "NextScheduleJobs",
                TabularData.class,
                s -> s.nextFiring().map(next -> s.jobs(next, next)).orElseGet(() -> JOBS.table(List.of())));
        TYPE.operation(
                "getAllJobs",
                TabularData.class,
                (s, args) -> s.jobs(s.parse(args.text(0)), s.endOfSecond(args.text(1))),
                text("start"),
                text("finish"));
        TYPE.operation(
                "getExecutionCount",
                int.class,
                (s, args) ->
                        s.schedules().job(args.text(0)).map(ScheduledJob::fired).orElse(0),
                text("jobId"));
        TYPE.action("removeJob", (s, args) -> s.schedules().cancel(args.text(0)), text("jobId"));
        TYPE.action("removeAllJobs", (s, args) -> s.schedules().cancel(Instant.MIN, Instant.MAX));
        TYPE.action(
                "removeAllJobs",
                (s, args) -> s.schedules().cancel(s.parse(args.text(0)), s.endOfSecond(args.text(1))),
                text("start"),
                text("finish"));
    }

    private ScheduleAdmin schedules() {
        return admin.schedules();
    }

    private Optional<Instant> nextFiring() {
        return schedules().list(null, 1).items().stream()
                .map(ScheduledJob::nextFiring)
                .findFirst();
    }

    private TabularData jobs(Instant from, Instant to) {
        return JOBS.table(schedules().list(from, to, null, TABLE_LIMIT).items().stream()
                .map(job -> new Row(job, this))
                .toList());
    }

    private String format(Instant time) {
        return TIME.format(time.atZone(settings.schedulerTimeZone()));
    }

    private Instant parse(String time) {
        try {
            return LocalDateTime.parse(time, TIME)
                    .atZone(settings.schedulerTimeZone())
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("The time is '" + time + "', but must be yyyy-MM-dd HH:mm:ss", e);
        }
    }

    /** A range that ends at a job's listed time must include that job. */
    private Instant endOfSecond(String time) {
        return parse(time).plusMillis(999);
    }
}
