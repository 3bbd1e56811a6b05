package io.saddlebag.internal.monitor;

import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.admin.Counters;
import io.saddlebag.admin.SubscriptionFigures;
import io.saddlebag.config.Address;
import io.saddlebag.config.BrokerSettings;
import org.jspecify.annotations.Nullable;

/**
 * What ActiveMQ calls a subscription: an open consumer, or a durable subscription that has none.
 *
 * @param consumer null while a durable subscription is offline
 * @param pendingLimit 0 if there is none
 */
public record Subscriber(
        Address destination,
        @Nullable String clientId,
        @Nullable String name,
        @Nullable String selector,
        boolean durable,
        boolean noLocal,
        long pending,
        long inFlight,
        long dispatched,
        long acknowledged,
        int pendingLimit,
        @Nullable ConsumerFigures consumer) {
    private static final int SLOW_BACKLOG = 1000;

    public static Subscriber of(ConsumerFigures consumer, BrokerSettings settings) {
        Address destination = consumer.destination();
        return new Subscriber(
                destination,
                consumer.connection().clientId().orElse(null),
                consumer.subscriptionName().orElse(null),
                consumer.selector().orElse(null),
                consumer.durable(),
                consumer.noLocal(),
                consumer.pendingCount(),
                consumer.inFlightCount(),
                consumer.dispatchCount(),
                consumer.acknowledgedCount(),
                destination.isTopic() && !consumer.durable()
                        ? settings.policyFor(destination).pendingMessageLimit().orElse(0)
                        : 0,
                consumer);
    }

    public static Subscriber offline(SubscriptionFigures subscription) {
        Counters counters = subscription.counters();
        return new Subscriber(
                subscription.topic(),
                subscription.clientId().orElse(null),
                subscription.name().orElse(null),
                subscription.selector().orElse(null),
                true,
                subscription.noLocal(),
                counters.queueSize() - counters.inFlightCount(),
                counters.inFlightCount(),
                counters.dispatchCount(),
                counters.dequeueCount(),
                0,
                null);
    }

    public long enqueued() {
        return pending + inFlight + acknowledged;
    }

    public boolean slow() {
        return consumer != null && destination.isTopic() && pending >= (pendingLimit > 0 ? pendingLimit : SLOW_BACKLOG);
    }
}
