package io.saddlebag.config;

import java.time.Duration;

/** Stamps arriving messages with the broker's time and bounds their time to live. */
public final class TimeStamping {
    private final Duration ttlCeiling;
    private final Duration zeroExpirationOverride;
    private final boolean futureOnly;

    private TimeStamping(Builder builder) {
        ttlCeiling = builder.ttlCeiling;
        zeroExpirationOverride = builder.zeroExpirationOverride;
        futureOnly = builder.futureOnly;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** The longest time to live; zero, the default, sets no bound. */
    public Duration ttlCeiling() {
        return ttlCeiling;
    }

    /** The time to live of a message that has none; zero, the default, leaves it so. */
    public Duration zeroExpirationOverride() {
        return zeroExpirationOverride;
    }

    /** Whether a message is left alone when stamping would make it expire sooner. The default is false. */
    public boolean futureOnly() {
        return futureOnly;
    }

    /** Builds {@link TimeStamping}, which describes each setting. */
    public static final class Builder {
        private Duration ttlCeiling = Duration.ZERO;
        private Duration zeroExpirationOverride = Duration.ZERO;
        private boolean futureOnly;

        private Builder() {}

        private Builder(TimeStamping from) {
            ttlCeiling = from.ttlCeiling;
            zeroExpirationOverride = from.zeroExpirationOverride;
            futureOnly = from.futureOnly;
        }

        public Builder ttlCeiling(Duration ttlCeiling) {
            this.ttlCeiling = Check.notNegative("ttlCeiling", ttlCeiling);
            return this;
        }

        public Builder zeroExpirationOverride(Duration zeroExpirationOverride) {
            this.zeroExpirationOverride = Check.notNegative("zeroExpirationOverride", zeroExpirationOverride);
            return this;
        }

        public Builder futureOnly(boolean futureOnly) {
            this.futureOnly = futureOnly;
            return this;
        }

        public TimeStamping build() {
            return new TimeStamping(this);
        }
    }
}
