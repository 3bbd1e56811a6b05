package io.saddlebag.internal.time;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tasks in order of time and then of arrival. Thread-safe. */
final class Agenda {
    @GuardedBy("this")
    private final TreeSet<Item> items = new TreeSet<>();

    @GuardedBy("this")
    private long added;

    synchronized Item add(long time, Runnable task) {
        Item item = new Item(time, added++, task);
        items.add(item);
        return item;
    }

    /** The time of the first task, or {@link Long#MAX_VALUE}. */
    synchronized long nextTime() {
        return items.isEmpty() ? Long.MAX_VALUE : items.first().time;
    }

    synchronized @Nullable Item takeDue(long now) {
        return items.isEmpty() || items.first().time > now ? null : items.pollFirst();
    }

    synchronized void clear() {
        items.clear();
    }

    private synchronized void remove(Item item) {
        items.remove(item);
    }

    final class Item implements Timer.Alarm, Comparable<Item> {
        final long time;
        final Runnable task;
        private final long order;

        private Item(long time, long order, Runnable task) {
            this.time = time;
            this.order = order;
            this.task = task;
        }

        @Override
        public void cancel() {
            remove(this);
        }

        @Override
        public int compareTo(Item other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}
