package io.saddlebag.internal.core;

import org.jspecify.annotations.Nullable;

/** The connection that a message came from, as far as {@code noLocal} cares. */
public record Origin(
        @Nullable String connectionId, @Nullable String clientId) {
    /** For messages that the broker moves or makes. */
    public static final Origin BROKER = new Origin(null, null);
}
