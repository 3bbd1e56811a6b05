package io.saddlebag.internal.client;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** What is known of why a consumer failed; a dead letter records it. */
public record Failure(
        @Nullable String exception,
        @Nullable String stackTrace,
        @Nullable String routeId) {
    public static final Failure UNKNOWN = new Failure(null, null, null);

    private static final int MAX_EXCEPTION_CHARS = 1024;
    private static final int MAX_STACK_TRACE_CHARS = 16 * 1024;

    public Failure {
        exception = shorten(exception, MAX_EXCEPTION_CHARS);
        stackTrace = shorten(stackTrace, MAX_STACK_TRACE_CHARS);
    }

    public static Failure of(Throwable cause, @Nullable String routeId) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        return new Failure(cause.toString(), trace.toString(), routeId);
    }

    /** Keeps both ends, since a stack trace has its root cause last. */
    private static @Nullable String shorten(@Nullable String text, int limit) {
        if (text == null || text.length() <= limit) {
            return text;
        }
        return text.substring(0, limit / 2) + " [shortened] " + text.substring(text.length() - limit / 2);
    }
}
