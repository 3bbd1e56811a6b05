package io.saddlebag.internal.queue;

/** How a message left its queue. */
public enum Outcome {
    CONSUMED,
    /** Deleted, moved or reissued by an operator. */
    REMOVED,
    DEAD_LETTERED,
    DROPPED,
    EXPIRED_AND_DEAD_LETTERED,
    EXPIRED_AND_DROPPED
}
