package io.saddlebag.internal.store.journal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives objects small numbers, which are used again, so that a row of primitives can refer to them. */
final class Slots<T> {
    private final int capacity;
    private final List<@Nullable T> items = new ArrayList<>();
    private final Deque<Integer> free = new ArrayDeque<>(0);

    Slots(int bits) {
        capacity = 1 << bits;
    }

    int add(T item) {
        if (!free.isEmpty()) {
            int slot = free.pop();
            items.set(slot, item);
            return slot;
        }
        if (items.size() == capacity) {
            throw new IllegalStateException("A journal's index has used all of its " + capacity + " slots");
        }
        items.add(item);
        return items.size() - 1;
    }

    T get(int slot) {
        return Objects.requireNonNull(items.get(slot));
    }

    void remove(int slot) {
        items.set(slot, null);
        free.push(slot);
    }

    /** Whether so few are left that no more messages should be taken. */
    boolean areScarce() {
        return items.size() - free.size() > capacity - capacity / 8;
    }
}
