package io.saddlebag.internal.client.jms;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a thread from overtaking commits that were begun for it with {@link BrokerSession#commitAfter}. Every session
 * waits for them before a send takes effect, and before it receives or browses. So does the admin API's send.
 */
public final class EarlierCommits {
    private static final ThreadLocal<@Nullable Runnable> WAIT = new ThreadLocal<>();

    private EarlierCommits() {}

    /**
     * Sets how the calling thread waits, and returns how it did before.
     *
     * @param wait throws a {@code BrokerException} if the session must not go on. Null if there is nothing to wait for
     */
    public static @Nullable Runnable waitBy(@Nullable Runnable wait) {
        Runnable before = WAIT.get();
        WAIT.set(wait);
        return before;
    }

    public static void await() {
        Runnable wait = WAIT.get();
        if (wait != null) {
            wait.run();
        }
    }
}
