package io.saddlebag.benchmarks.scale;

/** Checks that one consumer gets higher priorities first, and each priority in the order of sending. */
final class PriorityOrder {
    private int lastPriority = Integer.MAX_VALUE;
    private long lastId;

    void next(long id, int priority) {
        if (priority > lastPriority || (priority == lastPriority && id < lastId)) {
            throw new IllegalStateException("message " + id + " should have come before " + lastId);
        }
        lastPriority = priority;
        lastId = id;
    }
}
