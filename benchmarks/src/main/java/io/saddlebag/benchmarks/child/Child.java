package io.saddlebag.benchmarks.child;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** A measured JVM's line to its launcher: settings come in as system properties, and figures go out as lines. */
public final class Child {
    private Child() {}

    /** Work that may fail. */
    @FunctionalInterface
    public interface Task {
        void run() throws Exception;
    }

    /** Runs the JVM's whole task and then halts, since a broker's shutdown is no part of a measurement. */
    public static void runAndHalt(Task task) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> die(failure));
        guard(task);
        Runtime.getRuntime().halt(0);
    }

    /** Any failure ends the JVM, so that no broker can swallow it. */
    public static void guard(Task task) {
        try {
            task.run();
        } catch (Throwable failure) {
            die(failure);
        }
    }

    @CanIgnoreReturnValue
    public static Thread spawn(Task task) {
        Thread thread = new Thread(() -> guard(task));
        thread.start();
        return thread;
    }

    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }

    public static String setting(String name) {
        return Objects.requireNonNull(System.getProperty(name), name);
    }

    public static long number(String name) {
        return Long.parseLong(setting(name));
    }

    /** Where the broker keeps its data. */
    public static Path directory() {
        return Path.of(setting("directory"));
    }

    public static double millisSinceLaunch() {
        Instant now = Instant.now();
        return Duration.between(Instant.ofEpochMilli(number("launched")), now).toNanos() / 1e6;
    }

    public static void report(String metric, double value) {
        say("= " + metric + " " + value);
    }

    public static void reportRate(String metric, long count, long startNanos) {
        report(metric, count * 1e9 / (System.nanoTime() - startNanos));
    }

    /** Says something that a reader of the figures must know. */
    public static void note(String text) {
        say("! " + text);
    }

    /** One write, so that a kill leaves the whole line or none of it. */
    public static void say(String line) {
        System.out.print(line + "\n");
    }

    /** Waits for the launcher's next line, and fails if the launcher has gone. */
    public static void awaitLauncher() throws IOException {
        for (int next = System.in.read(); next != '\n'; next = System.in.read()) {
            check(next >= 0, "the launcher has gone");
        }
    }

    private static void die(Throwable failure) {
        try {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
