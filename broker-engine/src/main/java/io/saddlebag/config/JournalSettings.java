package io.saddlebag.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The append-only file store, which is the default. Its settings have the names that KahaDB gives them. */
public final class JournalSettings implements StoreSettings {
    private final @Nullable Path directory;
    private final long journalMaxFileLength;
    private final Duration cleanupInterval;
    private final SyncStrategy journalDiskSyncStrategy;
    private final Duration journalDiskSyncInterval;
    private final boolean salvage;

    private JournalSettings(Builder builder) {
        directory = builder.directory;
        journalMaxFileLength = builder.journalMaxFileLength;
        cleanupInterval = builder.cleanupInterval;
        journalDiskSyncStrategy = builder.journalDiskSyncStrategy;
        journalDiskSyncInterval = builder.journalDiskSyncInterval;
        salvage = builder.salvage;
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** Where the files go. If empty, they go under the broker's data directory. */
    public Optional<Path> directory() {
        return Optional.ofNullable(directory);
    }

    /** The size of a segment file, from 4 KiB to 1 GiB. The default is 32 MiB. */
    public long journalMaxFileLength() {
        return journalMaxFileLength;
    }

    /** How often spent segments are compacted and deleted. The default is 5 s. */
    public Duration cleanupInterval() {
        return cleanupInterval;
    }

    /** When writes are forced to disk. The default is {@link SyncStrategy#ALWAYS}. */
    public SyncStrategy journalDiskSyncStrategy() {
        return journalDiskSyncStrategy;
    }

    /** The period of {@link SyncStrategy#PERIODIC}. The default is 1 s. */
    public Duration journalDiskSyncInterval() {
        return journalDiskSyncInterval;
    }

    /** Whether a damaged journal opens with every intact record instead of being refused. The default is false. */
    public boolean salvage() {
        return salvage;
    }

    /** When the journal forces its writes to disk. */
    public enum SyncStrategy {
        /** Before a send or commit returns. Nothing confirmed can be lost. */
        ALWAYS,
        /** At an interval. A power failure can lose what was confirmed within the last one. */
        PERIODIC,
        /** When the operating system chooses. A power failure can lose whatever it had not yet written. */
        NEVER
    }

    /** Builds {@link JournalSettings}, which describes each setting. */
    public static final class Builder {
        private @Nullable Path directory;
        private long journalMaxFileLength = 32L << 20;
        private Duration cleanupInterval = Duration.ofSeconds(5);
        private SyncStrategy journalDiskSyncStrategy = SyncStrategy.ALWAYS;
        private Duration journalDiskSyncInterval = Duration.ofSeconds(1);
        private boolean salvage;

        private Builder() {}

        private Builder(JournalSettings from) {
            directory = from.directory;
            journalMaxFileLength = from.journalMaxFileLength;
            cleanupInterval = from.cleanupInterval;
            journalDiskSyncStrategy = from.journalDiskSyncStrategy;
            journalDiskSyncInterval = from.journalDiskSyncInterval;
            salvage = from.salvage;
        }

        public Builder directory(Path directory) {
            this.directory = Objects.requireNonNull(directory, "directory");
            return this;
        }

        public Builder journalMaxFileLength(long journalMaxFileLength) {
            this.journalMaxFileLength = Check.between("journalMaxFileLength", journalMaxFileLength, 4L << 10, 1L << 30);
            return this;
        }

        public Builder cleanupInterval(Duration cleanupInterval) {
            this.cleanupInterval = Check.positive("cleanupInterval", cleanupInterval);
            return this;
        }

        public Builder journalDiskSyncStrategy(SyncStrategy journalDiskSyncStrategy) {
            this.journalDiskSyncStrategy = Objects.requireNonNull(journalDiskSyncStrategy, "journalDiskSyncStrategy");
            return this;
        }

        public Builder journalDiskSyncInterval(Duration journalDiskSyncInterval) {
            this.journalDiskSyncInterval = Check.positive("journalDiskSyncInterval", journalDiskSyncInterval);
            return this;
        }

        public Builder salvage(boolean salvage) {
            this.salvage = salvage;
            return this;
        }

        public JournalSettings build() {
            return new JournalSettings(this);
        }
    }
}
