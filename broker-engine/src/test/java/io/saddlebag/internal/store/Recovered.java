package io.saddlebag.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.BrokerException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Opens a store, and remembers what it replayed and what it says afterwards. It checks the order of the replay. */
public final class Recovered implements Recovery, Store.Listener {
    public final Map<Long, Holder> holders = new TreeMap<>();

    /** Values as text, under {@code space/name}. */
    public final Map<String, String> values = new TreeMap<>();

    public final AtomicInteger reliefs = new AtomicInteger();
    public volatile BrokerException loss;
    public long highest;

    private final Map<Long, List<Entry>> entries = new TreeMap<>();

    public record Entry(long key, Summary summary, int count) {}

    public static Recovered open(Store store) {
        Recovered recovered = new Recovered();
        recovered.highest = store.open(recovered, recovered);
        return recovered;
    }

    public List<Entry> entries(Holder holder) {
        return entries.getOrDefault(holder.id(), List.of());
    }

    public List<Long> keys(Holder holder) {
        return entries(holder).stream().map(Entry::key).toList();
    }

    @Override
    public void holder(Holder holder) {
        assertThat(values.size() + entries.size())
                .as("replayed before a holder")
                .isZero();
        assertThat(holders.put(holder.id(), holder)).as("replayed twice").isNull();
    }

    @Override
    public void value(String space, String name, byte[] value) {
        assertThat(entries).as("replayed before a value").isEmpty();
        assertThat(values.put(space + "/" + name, new String(value, StandardCharsets.UTF_8)))
                .as("replayed twice")
                .isNull();
    }

    @Override
    public void entry(Holder holder, long key, Summary summary, int count) {
        List<Entry> own = entries.computeIfAbsent(holder.id(), id -> new ArrayList<>());
        if (!holder.equals(holders.get(holder.id()))
                || (!own.isEmpty() && own.get(own.size() - 1).key() >= key)) {
            throw new AssertionError("Entry " + key + " of " + holder + " is out of order");
        }
        own.add(new Entry(key, summary, count));
    }

    @Override
    public void relieved() {
        reliefs.incrementAndGet();
    }

    @Override
    public void ownershipLost(BrokerException cause) {
        loss = cause;
    }
}
