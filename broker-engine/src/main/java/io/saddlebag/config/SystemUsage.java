package io.saddlebag.config;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How much memory and disk the broker may use, and what a producer meets at a limit. */
public final class SystemUsage {
    private final Limit memoryLimit;
    private final Limit indexLimit;
    private final Limit storeLimit;
    private final Limit tempLimit;
    private final @Nullable Limit jobSchedulerLimit;
    private final boolean sendFailIfNoSpace;
    private final Duration sendFailIfNoSpaceAfterTimeout;

    private SystemUsage(Builder builder) {
        memoryLimit = builder.memoryLimit;
        indexLimit = builder.indexLimit;
        storeLimit = builder.storeLimit;
        tempLimit = builder.tempLimit;
        jobSchedulerLimit = builder.jobSchedulerLimit;
        sendFailIfNoSpace = builder.sendFailIfNoSpace;
        sendFailIfNoSpaceAfterTimeout = builder.sendFailIfNoSpaceAfterTimeout;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** Heap for message bodies. The default is 25% of the heap. */
    public Limit memoryLimit() {
        return memoryLimit;
    }

    /** Heap for the index of waiting messages and schedules. The default is 40% of the heap. */
    public Limit indexLimit() {
        return indexLimit;
    }

    /** Disk for persistent messages. The default is 100 GiB. */
    public Limit storeLimit() {
        return storeLimit;
    }

    /** Disk for non-persistent messages that do not fit in memory. The default is 50 GiB. */
    public Limit tempLimit() {
        return tempLimit;
    }

    /** Disk for scheduled messages, which also count against the store limit. */
    public Optional<Limit> jobSchedulerLimit() {
        return Optional.ofNullable(jobSchedulerLimit);
    }

    /** Whether a send at a limit fails at once instead of waiting. The default is false. */
    public boolean sendFailIfNoSpace() {
        return sendFailIfNoSpace;
    }

    /** How long a send waits at a limit before it fails; zero waits for ever. The default is 30 s. */
    public Duration sendFailIfNoSpaceAfterTimeout() {
        return sendFailIfNoSpaceAfterTimeout;
    }

    /** Builds {@link SystemUsage}, which describes each setting. */
    public static final class Builder {
        private Limit memoryLimit = Limit.percent(25);
        private Limit indexLimit = Limit.percent(40);
        private Limit storeLimit = Limit.bytes(100L << 30);
        private Limit tempLimit = Limit.bytes(50L << 30);
        private @Nullable Limit jobSchedulerLimit;
        private boolean sendFailIfNoSpace;
        private Duration sendFailIfNoSpaceAfterTimeout = Duration.ofSeconds(30);

        private Builder() {}

        private Builder(SystemUsage from) {
            memoryLimit = from.memoryLimit;
            indexLimit = from.indexLimit;
            storeLimit = from.storeLimit;
            tempLimit = from.tempLimit;
            jobSchedulerLimit = from.jobSchedulerLimit;
            sendFailIfNoSpace = from.sendFailIfNoSpace;
            sendFailIfNoSpaceAfterTimeout = from.sendFailIfNoSpaceAfterTimeout;
        }

        public Builder memoryLimit(Limit memoryLimit) {
            this.memoryLimit = Objects.requireNonNull(memoryLimit, "memoryLimit");
            return this;
        }

        public Builder indexLimit(Limit indexLimit) {
            this.indexLimit = Objects.requireNonNull(indexLimit, "indexLimit");
            return this;
        }

        public Builder storeLimit(Limit storeLimit) {
            this.storeLimit = Objects.requireNonNull(storeLimit, "storeLimit");
            return this;
        }

        public Builder tempLimit(Limit tempLimit) {
            this.tempLimit = Objects.requireNonNull(tempLimit, "tempLimit");
            return this;
        }

        public Builder jobSchedulerLimit(Limit jobSchedulerLimit) {
            this.jobSchedulerLimit = Objects.requireNonNull(jobSchedulerLimit, "jobSchedulerLimit");
            return this;
        }

        public Builder sendFailIfNoSpace(boolean sendFailIfNoSpace) {
            this.sendFailIfNoSpace = sendFailIfNoSpace;
            return this;
        }

        public Builder sendFailIfNoSpaceAfterTimeout(Duration sendFailIfNoSpaceAfterTimeout) {
            this.sendFailIfNoSpaceAfterTimeout =
                    Check.notNegative("sendFailIfNoSpaceAfterTimeout", sendFailIfNoSpaceAfterTimeout);
            return this;
        }

        public SystemUsage build() {
            return new SystemUsage(this);
        }
    }
}
