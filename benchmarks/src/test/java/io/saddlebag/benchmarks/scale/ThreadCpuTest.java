package io.saddlebag.benchmarks.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ThreadCpuTest {
    private static final long WORK_NANOS = 50_000_000;

    /** The kernel's figure for a running thread can be a tick behind. */
    private static final long MOST_OF_THE_WORK = WORK_NANOS / 2;

    private final Semaphore worked = new Semaphore(0);
    private final Semaphore goOn = new Semaphore(0);

    @Test
    void countsAThreadThatEndsInTheWindow() throws Exception {
        Thread thread = start("ending", () -> {
            workAndWait();
            work();
        });
        worked.acquire();

        long nanos = ThreadCpu.nanosDuring("ending", () -> {
            goOn.release();
            // A join would release the monitor that keeps the thread, and a polling thread would end in the window.
            await().pollInSameThread().until(() -> !Thread.getAllStackTraces().containsKey(thread));
        });

        assertThat(nanos).isGreaterThan(MOST_OF_THE_WORK);
    }

    @Test
    void countsAThreadThatStartsInTheWindow() throws Exception {
        long nanos = ThreadCpu.nanosDuring("starting", () -> {
            start("starting", this::workAndWait);
            worked.acquire();
        });
        goOn.release();

        assertThat(nanos).isGreaterThan(MOST_OF_THE_WORK);
    }

    @Test
    void leavesOutEarlierWork() throws Exception {
        start("resting", this::workAndWait);
        worked.acquire();

        long nanos = ThreadCpu.nanosDuring("resting", () -> {});
        goOn.release();

        assertThat(nanos).isBetween(0L, MOST_OF_THE_WORK);
    }

    @Test
    void failsIfAThreadCameAndWentUnread() {
        assertThatThrownBy(() -> ThreadCpu.nanosDuring(
                        "brief", () -> start("brief", () -> {}).join()))
                .hasMessage("a thread ended before its CPU time could be read");
    }

    @CanIgnoreReturnValue
    private static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void workAndWait() {
        work();
        worked.release();
        goOn.acquireUninterruptibly();
    }

    private static void work() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + WORK_NANOS;
        while (threads.getCurrentThreadCpuTime() < end) {
            Thread.onSpinWait();
        }
    }
}
