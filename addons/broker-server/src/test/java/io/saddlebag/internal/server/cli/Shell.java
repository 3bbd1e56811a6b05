package io.saddlebag.internal.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs the command line in this JVM. */
record Shell(int exitCode, String out, String err) {
    static Shell run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Shell(exitCode, out.toString(), err.toString());
    }

    /** What it printed, having succeeded. */
    @CanIgnoreReturnValue
    String success() {
        assertThat(exitCode).as(err).isZero();
        return out;
    }

    /** What it complained of, having ended with this code and no stack trace. */
    String failure(int expectedCode) {
        assertThat(exitCode).as(out + err).isEqualTo(expectedCode);
        assertThat(err).doesNotContain("\tat ");
        return err;
    }
}
