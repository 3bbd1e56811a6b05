package io.saddlebag.internal.camel.library;

import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.spi.Host;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * How far a dead letter log has got, so that it can go on from there after a crash. Letters are not announced in quite
 * the order of their times, so the latest are remembered one by one. Thread-safe.
 *
 * <p>The named value, under the route's id, is an int64 time before which all are reported. Each later one that is
 * reported follows, as its int64 time and the int32 hash of its key.
 */
final class ReportedLetters {
    private static final String SPACE = "dead-letter-log";
    private static final int REMEMBERED = 256;

    private final NavigableMap<Long, Set<Integer>> byTime = new TreeMap<>();
    private int count;
    private long since;
    private boolean unsaved;

    /** Takes up what the store has. A route that has never run begins at the given time. */
    synchronized void load(Host host, String routeId, long firstTime) {
        try (Client store = host.connectAsBroker(SPACE)) {
            byte[] value = store.state(SPACE).get(routeId);
            ByteBuffer in =
                    value == null ? ByteBuffer.allocate(Long.BYTES).putLong(0, firstTime) : ByteBuffer.wrap(value);
            since = in.getLong();
            while (in.hasRemaining()) {
                add(in.getLong(), in.getInt());
            }
            unsaved |= value == null;
        }
    }

    synchronized long since() {
        return since;
    }

    synchronized boolean contains(long time, int hash) {
        return byTime.getOrDefault(time, Set.of()).contains(hash);
    }

    synchronized void add(long time, int hash) {
        if (byTime.computeIfAbsent(time, unused -> new HashSet<>()).add(hash)) {
            count++;
            unsaved = true;
        }
        while (count > REMEMBERED && byTime.size() > 1) {
            var oldest = byTime.pollFirstEntry();
            count -= oldest.getValue().size();
            since = Math.max(since, oldest.getKey() + 1);
        }
    }

    /** Letters that still wait may be older than all those remembered, and would then count as reported. */
    void save(Host host, String routeId) {
        ByteBuffer out;
        synchronized (this) {
            if (!unsaved) {
                return;
            }
            unsaved = false;
            out = ByteBuffer.allocate(Long.BYTES + count * (Long.BYTES + Integer.BYTES))
                    .putLong(since);
            byTime.forEach(
                    (time, hashes) -> hashes.forEach(hash -> out.putLong(time).putInt(hash)));
        }
        try (Client store = host.connectAsBroker(SPACE)) {
            Transaction transaction = store.begin();
            transaction.putState(SPACE, routeId, out.array());
            transaction.commit();
        }
    }
}
