package io.saddlebag.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;

/** Runs the clients that are not written in Java. */
public final class Programs {
    public static final String PYTHON = "/usr/bin/python3";

    private Programs() {}

    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Skips the test unless the command succeeds. Where {@code CI=true} it fails instead. */
    public static void require(String debianPackage, String... command) {
        try {
            run(command);
        } catch (IOException | AssertionError e) {
            String message = "This test needs the Debian package " + debianPackage;
            if ("true".equals(System.getenv("CI"))) {
                throw new AssertionError(message, e);
            }
            System.err.println(message + ", so it is skipped");
            Assumptions.abort(message);
        }
    }

    /** Returns what it printed, having checked that it succeeded. */
    @CanIgnoreReturnValue
    public static String run(String... command) throws IOException {
        return finish(start(command));
    }

    public static Process start(String... command) throws IOException {
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    public static String finish(Process process) throws IOException {
        CompletableFuture<Void> limit = CompletableFuture.runAsync(
                process::destroyForcibly, CompletableFuture.delayedExecutor(90, TimeUnit.SECONDS));
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int exitCode = process.onExit().join().exitValue();
        limit.cancel(false);
        assertThat(exitCode).as(output).isZero();
        return output;
    }
}
