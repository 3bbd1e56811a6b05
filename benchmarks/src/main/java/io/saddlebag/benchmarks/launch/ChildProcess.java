package io.saddlebag.benchmarks.launch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A running child JVM, spoken to in lines. Closing kills it. */
public final class ChildProcess implements AutoCloseable {
    private static final int SHOWN_ERROR_LINES = 40;

    private final String step;
    private final Process process;
    private final Path errors;
    private final BufferedReader output;
    private volatile boolean killed;
    private volatile boolean timedOut;

    private ChildProcess(String step, Process process, Path errors) {
        this.step = step;
        this.process = process;
        this.errors = errors;
        this.output = process.inputReader(StandardCharsets.UTF_8);
    }

    static ChildProcess of(String step, Process process, Path errors) {
        ChildProcess child = new ChildProcess(step, process, errors);
        Cleanup.add(child);
        return child;
    }

    /** Passes on each line of output until the child ends by itself or by {@link #killAfter}. */
    public void follow(Duration limit, Consumer<String> reader) throws IOException, RunFailure {
        after(limit, () -> {
            timedOut = true;
            kill();
        });
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            reader.accept(line);
        }
        int status = process.onExit().join().exitValue();
        boolean diedOfTheKill = killed && status == 128 + 9;
        if (status != 0 && !diedOfTheKill) {
            throw failure(timedOut ? "took more than " + limit.toSeconds() + " s" : "exited with " + status);
        }
    }

    /** Returns the rest of the next line of output that starts with the prefix. */
    @CanIgnoreReturnValue
    public String await(String prefix, Duration limit) throws IOException, RunFailure {
        AtomicBoolean answered = new AtomicBoolean();
        after(limit, () -> {
            if (!answered.get()) {
                kill();
            }
        });
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(prefix)) {
                answered.set(true);
                return line.substring(prefix.length());
            }
        }
        throw failure("ended, or was silent for " + limit.toSeconds() + " s");
    }

    /** Sends a line to its input. */
    public void tell(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
    }

    /** Plans a {@code kill -9}. What the child wrote before it is still read. */
    public void killAfter(Duration delay) {
        after(delay, () -> {
            killed = true;
            kill();
        });
    }

    /** The start of what it has logged. */
    public List<String> errorLines() throws IOException {
        try (Stream<String> lines = Files.lines(errors, StandardCharsets.ISO_8859_1)) {
            return lines.filter(line -> !line.startsWith("SLF4J"))
                    .limit(SHOWN_ERROR_LINES)
                    .toList();
        }
    }

    @Override
    public void close() {
        kill();
        process.onExit().join();
        Cleanup.remove(this);
    }

    /** By its handle, since {@link Process#destroyForcibly} also closes the output that is still to be read. */
    private void kill() {
        process.toHandle().destroyForcibly();
    }

    private RunFailure failure(String what) throws IOException {
        return new RunFailure(
                step + " " + what + "\n" + String.join("\n", errorLines()).indent(2));
    }

    private static void after(Duration delay, Runnable task) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(task);
    }
}
