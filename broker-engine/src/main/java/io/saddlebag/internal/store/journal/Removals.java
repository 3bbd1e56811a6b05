package io.saddlebag.internal.store.journal;

import java.util.Arrays;

/** Removals in a row, kept as numbers since they are the commonest change. Not thread-safe. */
final class Removals {
    private static final int MOST = 256;

    /** Each holder's id, followed by the key. */
    private long[] numbers = new long[2];

    private int size;

    int size() {
        return size;
    }

    boolean isFull() {
        return size == MOST;
    }

    void add(long holder, long key) {
        if (2 * size == numbers.length) {
            numbers = Arrays.copyOf(numbers, 4 * numbers.length);
        }
        numbers[2 * size] = holder;
        numbers[2 * size + 1] = key;
        size++;
    }

    long holder(int index) {
        return numbers[2 * index];
    }

    long key(int index) {
        return numbers[2 * index + 1];
    }
}
