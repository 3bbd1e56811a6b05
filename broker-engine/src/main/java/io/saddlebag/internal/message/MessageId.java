package io.saddlebag.internal.message;

import org.jspecify.annotations.Nullable;

/**
 * A message id, kept in two parts so that a send builds no string unless somebody reads it. Two ids are equal when
 * their texts are.
 */
public record MessageId(String prefix, long sequence) {
    /** The sequence of an id whose prefix is its whole text. */
    public static final long NO_SEQUENCE = -1;

    public static MessageId of(String text) {
        return new MessageId(text, NO_SEQUENCE);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MessageId && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return sequence == NO_SEQUENCE ? prefix : prefix.concat(Long.toString(sequence));
    }
}
