package io.saddlebag.config;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A store in a PostgreSQL or H2 database, which several brokers may share for failover. */
public final class JdbcSettings implements StoreSettings {
    private final DataSource dataSource;
    private final String tablePrefix;
    private final boolean createTablesOnStartup;
    private final Duration leaseDuration;
    private final @Nullable Duration lockKeepAlivePeriod;
    private final @Nullable String leaseHolderId;

    private JdbcSettings(Builder builder) {
        dataSource = builder.dataSource;
        tablePrefix = builder.tablePrefix;
        createTablesOnStartup = builder.createTablesOnStartup;
        leaseDuration = builder.leaseDuration;
        lockKeepAlivePeriod = builder.lockKeepAlivePeriod;
        leaseHolderId = builder.leaseHolderId;
        if (lockKeepAlivePeriod != null && lockKeepAlivePeriod.compareTo(leaseDuration) >= 0) {
            throw Check.refused(
                    "lockKeepAlivePeriod",
                    lockKeepAlivePeriod,
                    "shorter than the lease of " + leaseDuration.toMillis() + " ms");
        }
    }

    public static Builder builder(DataSource dataSource) {
        return new Builder(dataSource);
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    public DataSource dataSource() {
        return dataSource;
    }

    /** The start of every table name, which may begin with a schema and a dot. The default is {@code SADDLEBAG_}. */
    public String tablePrefix() {
        return tablePrefix;
    }

    /** Whether missing tables are created. The default is true. */
    public boolean createTablesOnStartup() {
        return createTablesOnStartup;
    }

    /** How long a silent owner keeps the store before a standby may take it. The default is 10 s. */
    public Duration leaseDuration() {
        return leaseDuration;
    }

    /** The name under which this broker holds the lease. If empty, the broker's name. */
    public Optional<String> leaseHolderId() {
        return Optional.ofNullable(leaseHolderId);
    }

    /** How often the owner renews its lease. The default is a third of the lease. */
    public Duration lockKeepAlivePeriod() {
        return lockKeepAlivePeriod != null ? lockKeepAlivePeriod : leaseDuration.dividedBy(3);
    }

    private static String identifier(String prefix) {
        if (prefix.length() > 40 || !prefix.matches("([A-Za-z_]\\w*\\.)?([A-Za-z_]\\w*)?")) {
            throw Check.refused(
                    "tablePrefix", prefix, "up to 40 letters, digits and underscores, as in APP_ or SCHEMA.APP_");
        }
        return prefix;
    }

    /** Builds {@link JdbcSettings}, which describes each setting. */
    public static final class Builder {
        private final DataSource dataSource;
        private String tablePrefix = "SADDLEBAG_";
        private boolean createTablesOnStartup = true;
        private Duration leaseDuration = Duration.ofSeconds(10);
        private @Nullable Duration lockKeepAlivePeriod;
        private @Nullable String leaseHolderId;

        private Builder(DataSource dataSource) {
            this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
        }

        private Builder(JdbcSettings from) {
            dataSource = from.dataSource;
            tablePrefix = from.tablePrefix;
            createTablesOnStartup = from.createTablesOnStartup;
            leaseDuration = from.leaseDuration;
            lockKeepAlivePeriod = from.lockKeepAlivePeriod;
            leaseHolderId = from.leaseHolderId;
        }

        public Builder tablePrefix(String tablePrefix) {
            this.tablePrefix = identifier(tablePrefix);
            return this;
        }

        public Builder createTablesOnStartup(boolean createTablesOnStartup) {
            this.createTablesOnStartup = createTablesOnStartup;
            return this;
        }

        public Builder leaseDuration(Duration leaseDuration) {
            this.leaseDuration = Check.positive("leaseDuration", leaseDuration);
            return this;
        }

        public Builder lockKeepAlivePeriod(Duration lockKeepAlivePeriod) {
            this.lockKeepAlivePeriod = Check.positive("lockKeepAlivePeriod", lockKeepAlivePeriod);
            return this;
        }

        public Builder leaseHolderId(String leaseHolderId) {
            this.leaseHolderId = Check.notBlank("leaseHolderId", leaseHolderId);
            return this;
        }

        public JdbcSettings build() {
            return new JdbcSettings(this);
        }
    }
}
