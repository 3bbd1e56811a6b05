package io.saddlebag.internal.client;

import io.saddlebag.config.RedeliveryPolicy;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of why a consumer failed; a dead letter records it.
 *
 * @param types the full and simple names of the classes and superclasses of the exception and its causes
 */
public record Failure(
        @Nullable String exception,
        @Nullable String stackTrace,
        @Nullable String routeId,
        Set<String> types) {
    public static final Failure UNKNOWN = new Failure(null, null, null);

    private static final int MAX_EXCEPTION_CHARS = 1024;
    private static final int MAX_STACK_TRACE_CHARS = 16 * 1024;

    /** Causes may form a circle. */
    private static final int MAX_CAUSES = 64;

    /** These say only that something failed, and their causes say what. */
    private static final Set<String> WRAPPERS = Set.of(
            MessageRejectedException.class.getName(),
            "java.lang.reflect.InvocationTargetException",
            "java.lang.reflect.UndeclaredThrowableException",
            "java.util.concurrent.CompletionException",
            "java.util.concurrent.ExecutionException",
            "org.apache.camel.CamelExchangeException",
            "org.apache.camel.CamelExecutionException",
            "org.apache.camel.RuntimeCamelException",
            "org.apache.camel.RuntimeExchangeException",
            "org.apache.camel.component.bean.RuntimeBeanExpressionException",
            "org.apache.camel.spring.spi.TransactionRollbackException",
            "org.springframework.jms.listener.adapter.ListenerExecutionFailedException",
            "org.springframework.transaction.TransactionSystemException",
            "org.springframework.transaction.UnexpectedRollbackException");

    public Failure {
        exception = shorten(exception, MAX_EXCEPTION_CHARS);
        stackTrace = shorten(stackTrace, MAX_STACK_TRACE_CHARS);
        types = Set.copyOf(types);
    }

    /** A failure that has only words. */
    public Failure(String reason) {
        this(reason, null, null);
    }

    public Failure(@Nullable String exception, @Nullable String stackTrace, @Nullable String routeId) {
        this(exception, stackTrace, routeId, Set.of());
    }

    /** A failure after which the message must not come again, not even through the redelivery plugin. */
    public static Failure rejection(String reason) {
        return new Failure(reason, null, null, Set.of(MessageRejectedException.class.getName()));
    }

    /** Names the first exception that is no wrapper, and the root cause. */
    public static Failure of(Throwable thrown, @Nullable String routeId) {
        List<Throwable> chain = Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        Throwable root = chain.get(chain.size() - 1);
        String text = chain.stream()
                .filter(link -> !WRAPPERS.contains(link.getClass().getName()))
                .findFirst()
                .orElse(root)
                .toString();
        Set<String> types = new HashSet<>();
        for (Throwable link : chain) {
            for (Class<?> type = link.getClass(); type != null; type = type.getSuperclass()) {
                types.add(type.getName());
                types.add(type.getName().replace('$', '.'));
                types.add(type.getSimpleName());
            }
        }
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return new Failure(
                text.contains(root.toString()) ? text : text + "; caused by " + root, trace.toString(), routeId, types);
    }

    /** Whether no retry can help, by the consumer's word or by the policy's. */
    public boolean isFinalUnder(RedeliveryPolicy policy) {
        return types.contains(MessageRejectedException.class.getName())
                || !Collections.disjoint(types, policy.nonRetryableExceptions());
    }

    /** Whether the consumer failed because a limit kept it from sending, which is no fault of its message. */
    public boolean isForLackOfRoom() {
        return types.contains(NoRoomYetException.class.getName());
    }

    /** Keeps both ends, since a stack trace has its root cause last. */
    private static @Nullable String shorten(@Nullable String text, int limit) {
        if (text == null || text.length() <= limit) {
            return text;
        }
        return text.substring(0, limit / 2) + " [shortened] " + text.substring(text.length() - limit / 2);
    }
}
