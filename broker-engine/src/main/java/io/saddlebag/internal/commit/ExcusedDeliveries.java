package io.saddlebag.internal.commit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.internal.queue.Claim;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.time.Faults;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Deliveries that count, so that the message comes again as redelivered, but spend no retry: those behind a failed
 * commit, and among replicas any that is cut short. A broker that stops passes the latest on to the next. Thread-safe.
 */
public final class ExcusedDeliveries {
    /** The store's named value, which each clean stop replaces. */
    public static final String SPACE = "excused";

    private static final String NAME = "all";
    private static final int REMEMBERED = 10_000;
    private static final int BYTES_EACH = 2 * Long.BYTES + Integer.BYTES;

    private final Store store;
    private final boolean replicas;

    /** The oldest first. */
    @GuardedBy("this")
    private final Map<EntryName, Integer> counts = new LinkedHashMap<>();

    private record EntryName(long holder, long key) {
        EntryName(Claim claim) {
            this(Inbox.of(claim).holder().id(), claim.entry().key());
        }
    }

    public ExcusedDeliveries(Store store, boolean replicas) {
        this.store = store;
        this.replicas = replicas;
    }

    /** Excuses one more of the message's deliveries. */
    public void add(Claim claim) {
        add(new EntryName(claim), 1);
    }

    /** Among replicas, a delivery ends whenever an owner or a link does. On a lone broker the message may be why. */
    public void addCutShort(Claim claim) {
        if (replicas) {
            add(claim);
        }
    }

    private synchronized void add(EntryName entry, int count) {
        counts.merge(entry, count, Integer::sum);
        if (counts.size() > REMEMBERED) {
            counts.remove(counts.keySet().iterator().next());
        }
    }

    /** How often the message has failed, if this delivery has. */
    public synchronized int failuresOf(Claim claim) {
        int excused = counts.isEmpty() ? 0 : counts.getOrDefault(new EntryName(claim), 0);
        return Math.max(1, claim.deliveryCount() - excused);
    }

    public void restore(Map<String, byte[]> values) {
        byte[] value = values.get(NAME);
        if (value != null) {
            for (ByteBuffer in = ByteBuffer.wrap(value); in.remaining() >= BYTES_EACH; ) {
                add(new EntryName(in.getLong(), in.getLong()), in.getInt());
            }
        }
    }

    /** Records a clean stop. */
    public synchronized void close() {
        if (!counts.isEmpty()) {
            ByteBuffer out = ByteBuffer.allocate(counts.size() * BYTES_EACH);
            counts.forEach((entry, count) ->
                    out.putLong(entry.holder).putLong(entry.key).putInt(count));
            Faults.repeat(
                    "record the deliveries", () -> store.defer(List.of(new Change.Put(SPACE, NAME, out.array()))));
        }
    }
}
