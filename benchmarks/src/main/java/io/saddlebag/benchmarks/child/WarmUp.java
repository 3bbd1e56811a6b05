package io.saddlebag.benchmarks.child;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Objects;

/** Waits, while other threads do the work, until the JIT has compiled it. */
public final class WarmUp {
    private static final int QUIET_SECONDS = 2;
    private static final long QUIET_NANOS_PER_SECOND = 50_000_000;

    private WarmUp() {}

    /** Returns once the JIT has been nearly idle for two seconds running, or at the limit with a note. */
    public static void await() throws InterruptedException {
        long limit = Child.number("warm");
        int quiet = 0;
        for (long waited = 0; quiet < QUIET_SECONDS && waited < limit; waited += 1000) {
            long before = compilerNanos();
            Thread.sleep(1000);
            quiet = compilerNanos() - before < QUIET_NANOS_PER_SECOND ? quiet + 1 : 0;
        }
        if (quiet == 0) {
            Child.note("the JIT was still busy after the warm-up, so the figure is understated");
        }
    }

    /** How long the compiler threads have run or waited to. The JDK's own figure stands still during a long compile. */
    private static long compilerNanos() {
        long nanos = 0;
        for (File thread : Objects.requireNonNull(new File("/proc/self/task").listFiles())) {
            try {
                if (Files.readString(thread.toPath().resolve("comm")).contains("Compiler")) {
                    String[] times = Files.readString(thread.toPath().resolve("schedstat"))
                            .split(" ", -1);
                    nanos += Long.parseLong(times[0]) + Long.parseLong(times[1]);
                }
            } catch (IOException e) {
                if (thread.exists()) {
                    return System.nanoTime(); // This kernel does not say, so the JIT never looks idle.
                }
            }
        }
        return nanos;
    }
}
