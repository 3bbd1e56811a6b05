package io.saddlebag.config;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How often a failed message is tried again, and how long it waits between tries. */
public final class RedeliveryPolicy {
    private final int maximumRedeliveries;
    private final Duration initialRedeliveryDelay;
    private final Duration redeliveryDelay;
    private final boolean useExponentialBackOff;
    private final double backOffMultiplier;
    private final @Nullable Duration maximumRedeliveryDelay;
    private final boolean useCollisionAvoidance;
    private final int collisionAvoidancePercent;
    private final boolean nonBlocking;

    private static final RedeliveryPolicy DEFAULTS = builder().build();

    private RedeliveryPolicy(Builder builder) {
        maximumRedeliveries = builder.maximumRedeliveries;
        initialRedeliveryDelay = builder.initialRedeliveryDelay;
        redeliveryDelay = builder.redeliveryDelay;
        useExponentialBackOff = builder.useExponentialBackOff;
        backOffMultiplier = builder.backOffMultiplier;
        maximumRedeliveryDelay = builder.maximumRedeliveryDelay;
        useCollisionAvoidance = builder.useCollisionAvoidance;
        collisionAvoidancePercent = builder.collisionAvoidancePercent;
        nonBlocking = builder.nonBlocking;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** Tries after the first; -1 is unlimited. The default is 6. */
    public int maximumRedeliveries() {
        return maximumRedeliveries;
    }

    /** The first wait. The default is 1 s. */
    public Duration initialRedeliveryDelay() {
        return initialRedeliveryDelay;
    }

    /** Each later wait, without back-off. The default is 1 s. */
    public Duration redeliveryDelay() {
        return redeliveryDelay;
    }

    /** Whether each wait is the one before times the multiplier. The default is false. */
    public boolean useExponentialBackOff() {
        return useExponentialBackOff;
    }

    /** The growth of the waits under back-off. The default is 5. */
    public double backOffMultiplier() {
        return backOffMultiplier;
    }

    /** The longest wait, before collision avoidance shifts it. */
    public Optional<Duration> maximumRedeliveryDelay() {
        return Optional.ofNullable(maximumRedeliveryDelay);
    }

    /** Whether each wait is shifted at random. The default is false. */
    public boolean useCollisionAvoidance() {
        return useCollisionAvoidance;
    }

    /** The largest random shift, either way. The default is 15. */
    public int collisionAvoidancePercent() {
        return collisionAvoidancePercent;
    }

    /** Whether later messages may pass one that waits. The default is false, which keeps the order. */
    public boolean nonBlocking() {
        return nonBlocking;
    }

    /** Six retries, 1 s apart, while the consumer waits. */
    public static RedeliveryPolicy defaults() {
        return DEFAULTS;
    }

    private static double multiplier(double value) {
        if (!Double.isFinite(value) || value < 1) {
            throw Check.refused("backOffMultiplier", value, "at least 1");
        }
        return value;
    }

    /** Builds {@link RedeliveryPolicy}, which describes each setting. */
    public static final class Builder {
        private int maximumRedeliveries = 6;
        private Duration initialRedeliveryDelay = Duration.ofSeconds(1);
        private Duration redeliveryDelay = Duration.ofSeconds(1);
        private boolean useExponentialBackOff;
        private double backOffMultiplier = 5;
        private @Nullable Duration maximumRedeliveryDelay;
        private boolean useCollisionAvoidance;
        private int collisionAvoidancePercent = 15;
        private boolean nonBlocking;

        private Builder() {}

        private Builder(RedeliveryPolicy from) {
            maximumRedeliveries = from.maximumRedeliveries;
            initialRedeliveryDelay = from.initialRedeliveryDelay;
            redeliveryDelay = from.redeliveryDelay;
            useExponentialBackOff = from.useExponentialBackOff;
            backOffMultiplier = from.backOffMultiplier;
            maximumRedeliveryDelay = from.maximumRedeliveryDelay;
            useCollisionAvoidance = from.useCollisionAvoidance;
            collisionAvoidancePercent = from.collisionAvoidancePercent;
            nonBlocking = from.nonBlocking;
        }

        public Builder maximumRedeliveries(int maximumRedeliveries) {
            this.maximumRedeliveries = Check.atLeast("maximumRedeliveries", maximumRedeliveries, -1);
            return this;
        }

        public Builder initialRedeliveryDelay(Duration initialRedeliveryDelay) {
            this.initialRedeliveryDelay = Check.notNegative("initialRedeliveryDelay", initialRedeliveryDelay);
            return this;
        }

        public Builder redeliveryDelay(Duration redeliveryDelay) {
            this.redeliveryDelay = Check.notNegative("redeliveryDelay", redeliveryDelay);
            return this;
        }

        public Builder useExponentialBackOff(boolean useExponentialBackOff) {
            this.useExponentialBackOff = useExponentialBackOff;
            return this;
        }

        public Builder backOffMultiplier(double backOffMultiplier) {
            this.backOffMultiplier = multiplier(backOffMultiplier);
            return this;
        }

        public Builder maximumRedeliveryDelay(Duration maximumRedeliveryDelay) {
            this.maximumRedeliveryDelay = Check.notNegative("maximumRedeliveryDelay", maximumRedeliveryDelay);
            return this;
        }

        public Builder useCollisionAvoidance(boolean useCollisionAvoidance) {
            this.useCollisionAvoidance = useCollisionAvoidance;
            return this;
        }

        public Builder collisionAvoidancePercent(int collisionAvoidancePercent) {
            this.collisionAvoidancePercent =
                    Check.between("collisionAvoidancePercent", collisionAvoidancePercent, 0, 100);
            return this;
        }

        public Builder nonBlocking(boolean nonBlocking) {
            this.nonBlocking = nonBlocking;
            return this;
        }

        public RedeliveryPolicy build() {
            return new RedeliveryPolicy(this);
        }
    }
}
