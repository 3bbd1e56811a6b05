package io.saddlebag.internal.replicas.remote;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.message.MessageId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The deliveries that standbys hold, by number. All connections share it, since any may settle any. Thread-safe. */
final class ServedDeliveries {
    /** How many messages that were lost with a link are remembered. */
    private static final int REMEMBERED = 10_000;

    private static final Failure LOST_AGAIN =
            new Failure("The replica that had the message died or lost its link, and not for the first time");

    private final Map<Long, Held> byNumber = new ConcurrentHashMap<>();

    /** Those of prepared transactions, until a standby decides them or their connection ends. */
    private final Map<TransactionId, Map<Long, Held>> inDoubt = new ConcurrentHashMap<>();

    private final AtomicLong lastNumber = new AtomicLong();

    /** The oldest first. */
    @GuardedBy("this")
    private final Set<Copy> lost = new LinkedHashSet<>();

    private record Held(Delivery delivery, Client takenBy, ConsumerOptions consumer) {}

    /** Each subscription, and each queue of a composite or a virtual topic, has its own copy of a message. */
    private record Copy(
            MessageId id, Address destination, @Nullable String subscription) {}

    long add(Delivery delivery, Client takenBy, ConsumerOptions consumer) {
        long number = lastNumber.incrementAndGet();
        byNumber.put(number, new Held(delivery, takenBy, consumer));
        return number;
    }

    /** Leaves out those that have been settled. */
    List<Delivery> find(List<Long> numbers) {
        return collect(numbers, byNumber::get);
    }

    /** Leaves out those that have been settled. */
    @CanIgnoreReturnValue
    List<Delivery> remove(List<Long> numbers) {
        return collect(numbers, byNumber::remove);
    }

    void prepared(TransactionId id, List<Long> numbers) {
        Map<Long, Held> received = new HashMap<>();
        for (Long number : numbers) {
            Held held = byNumber.remove(number);
            if (held != null) {
                received.put(number, held);
            }
        }
        if (!received.isEmpty()) {
            inDoubt.put(id, received);
        }
    }

    /** Does {@link Delivery#keepOnRollback}, after which the number can be settled again. */
    boolean keepOnRollback(TransactionId id, long number) {
        Held held = inDoubt.getOrDefault(id, Map.of()).get(number);
        if (held == null || !held.delivery().keepOnRollback()) {
            return false;
        }
        byNumber.put(number, held);
        return true;
    }

    void decided(TransactionId id) {
        inDoubt.remove(id);
    }

    private void forgetPreparedOf(Client client) {
        inDoubt.values()
                .removeIf(received -> received.values().stream()
                        .anyMatch(held -> held.takenBy().equals(client)));
    }

    /** The connection has been closed, which put its deliveries back. */
    void forgetAllOf(Client client) {
        forgetPreparedOf(client);
        byNumber.values().removeIf(held -> held.takenBy().equals(client));
    }

    /**
     * Puts back what a lost connection held, with no retry spent. A message that this happens to again may be what
     * kills the replicas, so it then has a failed delivery.
     */
    void putBackAllOf(Client client) {
        forgetPreparedOf(client);
        List<Held> all = byNumber.entrySet().stream()
                .filter(entry -> entry.getValue().takenBy().equals(client))
                .sorted(Map.Entry.comparingByKey())
                .filter(entry -> byNumber.remove(entry.getKey()) != null)
                .map(Map.Entry::getValue)
                .toList();
        List<Delivery> once = new ArrayList<>();
        List<Delivery> again = new ArrayList<>();
        all.forEach(held -> (isFirstLoss(held) ? once : again).add(held.delivery()));
        if (!again.isEmpty()) {
            client.retry(again, LOST_AGAIN);
        }
        client.release(once, true);
    }

    private synchronized boolean isFirstLoss(Held held) {
        if (lost.size() > REMEMBERED) {
            lost.remove(lost.iterator().next());
        }
        return lost.add(copyOf(held.delivery(), held.consumer()));
    }

    synchronized boolean wasLost(Delivery delivery, ConsumerOptions consumer) {
        return !lost.isEmpty() && lost.contains(copyOf(delivery, consumer));
    }

    private static Copy copyOf(Delivery delivery, ConsumerOptions consumer) {
        return new Copy(delivery.messageId(), consumer.destination(), consumer.subscriptionName());
    }

    private static List<Delivery> collect(List<Long> numbers, Function<Long, @Nullable Held> lookUp) {
        List<Delivery> found = new ArrayList<>(numbers.size());
        for (Long number : numbers) {
            Held held = lookUp.apply(number);
            if (held != null) {
                found.add(held.delivery());
            }
        }
        return found;
    }
}
