package io.saddlebag.internal.commit;

import static java.util.Objects.requireNonNull;

import io.saddlebag.config.Address;
import io.saddlebag.internal.store.Holder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How queues, topics, subscriptions, the scheduler and transactions describe themselves to a store. This is stored data.
 *
 * <p>The entry {@code type} of a definition is one of these, and a store with any other is refused:
 *
 * <ul>
 *   <li>{@code destination}, as an empty definition is too: a queue or topic. Since format 2, {@code onDemand} is
 *       {@code true} if nobody declared it, and {@code deadLetters} if it is a dead letter queue.
 *   <li>{@code subscription}, at its topic's address: it has {@code name} and the flag {@code shared}, and
 *       may have the flag {@code noLocal}, {@code clientId}, {@code selector} and {@code owner}, a user's name.
 *   <li>{@code scheduler}, at the queue {@code ActiveMQ.Scheduler}.
 *   <li>{@code transactions} (since format 2), at the queue {@code ActiveMQ.Transactions}.
 * </ul>
 *
 * <p>A copy or an import declares the type {@code unfinishedCopy}, at the queue {@code UNFINISHED.COPY}, first and
 * drops it last, so that a broker refuses what was cut short.
 */
public final class Holders {
    private static final String TYPE = "type";
    public static final String DESTINATION = "destination";
    public static final String SUBSCRIPTION = "subscription";
    public static final String SCHEDULER = "scheduler";
    public static final String TRANSACTIONS = "transactions";

    private static final String SELECTOR = "selector";
    private static final String SHARED = "shared";
    private static final String NO_LOCAL = "noLocal";
    private static final String OWNER = "owner";

    private static final Map<String, String> OF_DESTINATION = Map.of(TYPE, DESTINATION);
    private static final Map<String, String> ON_DEMAND = Map.of(TYPE, DESTINATION, "onDemand", "true");

    private static final String DEAD_LETTERS = "deadLetters";

    private Holders() {}

    public static Holder ofDestination(long id, Address address) {
        return new Holder(id, address, OF_DESTINATION);
    }

    /** A queue that nobody has declared. */
    private static Holder onDemand(long id, Address address) {
        return new Holder(id, address, ON_DEMAND);
    }

    public static boolean isOnDemand(Holder holder) {
        return holder.definition().containsKey("onDemand");
    }

    /** A queue, which remembers whether it is a dead letter queue for when the settings no longer say so. */
    public static Holder ofQueue(long id, Address address, boolean declared, boolean deadLetters) {
        Holder plain = declared ? ofDestination(id, address) : onDemand(id, address);
        return deadLetters ? new Holder(id, address, with(plain.definition(), DEAD_LETTERS, "true")) : plain;
    }

    public static boolean isDeadLetterQueue(Holder holder) {
        return holder.definition().containsKey(DEAD_LETTERS);
    }

    public static Holder ofScheduler(long id) {
        return new Holder(id, Address.queue("ActiveMQ.Scheduler"), Map.of(TYPE, SCHEDULER));
    }

    public static Holder ofTransactions(long id) {
        return new Holder(id, Address.queue("ActiveMQ.Transactions"), Map.of(TYPE, TRANSACTIONS));
    }

    public static Holder ofSubscription(long id, SubscriptionTerms terms) {
        Map<String, String> definition =
                Map.of(TYPE, SUBSCRIPTION, Holder.NAME, terms.name(), SHARED, Boolean.toString(terms.shared()));
        definition = with(definition, NO_LOCAL, terms.noLocal() ? "true" : null);
        definition = with(definition, Holder.CLIENT_ID, terms.clientId());
        definition = with(definition, SELECTOR, terms.selector());
        return new Holder(id, terms.topic(), with(definition, OWNER, terms.owner()));
    }

    private static Map<String, String> with(Map<String, String> definition, String key, @Nullable String value) {
        if (value == null) {
            return definition;
        }
        Map<String, String> longer = new HashMap<>(definition);
        longer.put(key, value);
        return Map.copyOf(longer);
    }

    /** A salvage makes queues with no definition, for messages whose own holder was lost. */
    public static String typeOf(Holder holder) {
        return holder.definition().isEmpty() ? DESTINATION : holder.definition().getOrDefault(TYPE, "");
    }

    public static SubscriptionTerms terms(Holder holder) {
        Map<String, String> definition = holder.definition();
        return new SubscriptionTerms(
                holder.destination(),
                definition.get(Holder.CLIENT_ID),
                requireNonNull(definition.get(Holder.NAME)),
                definition.get(SELECTOR),
                true,
                Boolean.parseBoolean(definition.get(SHARED)),
                Boolean.parseBoolean(definition.get(NO_LOCAL)),
                definition.get(OWNER));
    }
}
