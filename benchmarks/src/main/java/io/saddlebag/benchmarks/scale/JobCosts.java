package io.saddlebag.benchmarks.scale;

import io.saddlebag.Broker;
import io.saddlebag.admin.ScheduleAdmin;
import io.saddlebag.benchmarks.child.Child;
import jakarta.jms.JMSException;
import java.util.Arrays;
import java.util.List;

/** The cost of adding and cancelling a job in two brokers, one with few waiting and one with many, by turns. */
final class JobCosts {
    private static final int JOBS_PER_PASS = 500;
    private static final int WARM_PASSES = 10;
    private static final int MEASURED_PASSES = 15;

    private final String name;
    private final long waiting;
    private final ScheduleAdmin schedules;
    private final WaitingJobs jobs;
    private final double[] addMicros = new double[WARM_PASSES + MEASURED_PASSES];
    private final double[] cancelMicros = new double[WARM_PASSES + MEASURED_PASSES];

    private JobCosts(String name, long waiting) throws JMSException {
        this.name = name;
        this.waiting = waiting;
        Broker broker = Broker.builder()
                .name(name)
                .dataDirectory(Child.directory().resolve(name))
                .start();
        schedules = broker.admin().schedules();
        jobs = new WaitingJobs(broker);
        jobs.fill(waiting);
    }

    static void measure(long few, long many) throws JMSException {
        List<JobCosts> brokers = List.of(new JobCosts("few", few), new JobCosts("many", many));
        for (int pass = 0; pass < WARM_PASSES + MEASURED_PASSES; pass++) {
            for (JobCosts broker : brokers) {
                broker.pass(pass);
            }
        }
        brokers.forEach(JobCosts::report);
    }

    private void pass(int pass) throws JMSException {
        long start = System.nanoTime();
        List<String> ids = jobs.add(JOBS_PER_PASS);
        long added = System.nanoTime();
        for (String id : ids) {
            Child.check(schedules.cancel(id), "a job could not be cancelled");
        }
        cancelMicros[pass] = (System.nanoTime() - added) / 1e3 / JOBS_PER_PASS;
        addMicros[pass] = (added - start) / 1e3 / JOBS_PER_PASS;
    }

    private void report() {
        Child.check(schedules.count() == waiting, "the waiting jobs are not all there");
        Child.report("add-us-" + name, warmMedian(addMicros));
        Child.report("cancel-us-" + name, warmMedian(cancelMicros));
    }

    private static double warmMedian(double[] passes) {
        Arrays.sort(passes, WARM_PASSES, passes.length);
        return passes[WARM_PASSES + MEASURED_PASSES / 2];
    }
}
