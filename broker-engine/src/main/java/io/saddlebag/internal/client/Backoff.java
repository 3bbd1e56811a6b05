package io.saddlebag.internal.client;

import io.saddlebag.config.RedeliveryPolicy;
import java.time.Duration;

/** What a {@link RedeliveryPolicy} means for a message that has failed a number of times, counting from 1. */
public final class Backoff {
    /** As long as any setting may be. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Backoff() {}

    public static boolean allowsRetry(RedeliveryPolicy policy, int failures) {
        return policy.maximumRedeliveries() < 0 || failures <= policy.maximumRedeliveries();
    }

    /** The wait before the next try. The random number matters only to collision avoidance. */
    public static long delayMillis(RedeliveryPolicy policy, int failures, double random0to1) {
        Duration cap = policy.maximumRedeliveryDelay().orElse(LONGEST);
        double delay = Math.min(uncappedDelay(policy, failures), (double) cap.toMillis());
        if (policy.useCollisionAvoidance()) {
            delay += delay * policy.collisionAvoidancePercent() / 100 * (2 * random0to1 - 1);
        }
        return Math.round(delay);
    }

    private static double uncappedDelay(RedeliveryPolicy policy, int failures) {
        long first = policy.initialRedeliveryDelay().toMillis();
        long later = policy.redeliveryDelay().toMillis();
        if (failures <= 1) {
            return (double) first;
        }
        if (!policy.useExponentialBackOff() || (first == 0 && later == 0)) {
            return (double) later;
        }
        // A first wait of zero cannot grow, so back-off then starts from the second.
        return first > 0
                ? first * Math.pow(policy.backOffMultiplier(), failures - 1)
                : later * Math.pow(policy.backOffMultiplier(), failures - 2);
    }
}
