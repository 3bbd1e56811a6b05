package io.saddlebag.config;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything about a broker that can be set. Instances are immutable. */
public final class BrokerSettings {
    private final String name;
    private final boolean persistent;
    private final @Nullable Path dataDirectory;
    private final StoreSettings store;
    private final @Nullable Boolean standby;
    private final Duration lockAcquireSleepInterval;
    private final SystemUsage usage;
    private final long maxMessageSize;
    private final Duration expireMessagesPeriod;
    private final DeadLetterStrategy deadLetterStrategy;
    private final @Nullable RedeliveryPolicy redeliveryPolicy;
    private final List<PolicyEntry> policies;
    private final List<PolicyEntry> redeliveryPluginEntries;
    private final List<Address> destinations;
    private final boolean useVirtualTopics;
    private final List<VirtualTopic> virtualTopics;
    private final List<CompositeDestination> compositeDestinations;
    private final @Nullable DiscardingDlq discardingDlq;
    private final @Nullable TimeStamping timeStamping;
    private final boolean statisticsPlugin;
    private final boolean advisorySupport;
    private final boolean useJmx;
    private final String jmxDomain;
    private final SecuritySettings security;
    private final boolean populateJMSXUserID;
    private final @Nullable Duration offlineDurableSubscriberTimeout;
    private final @Nullable ZoneId schedulerTimeZone;
    private final List<String> traceIdProperties;
    private final String duplicateIdProperty;
    private final int duplicateWindow;
    private final List<TransportConnector> connectors;
    private final @Nullable TlsSettings tls;
    private final @Nullable ConsoleSettings console;
    private final boolean activeMqDefaults;
    private final PolicyMap policyMap;

    private BrokerSettings(Builder builder) {
        name = builder.name;
        persistent = builder.persistent;
        dataDirectory = builder.dataDirectory;
        store = builder.store;
        standby = builder.standby;
        lockAcquireSleepInterval = builder.lockAcquireSleepInterval;
        usage = builder.usage;
        maxMessageSize = builder.maxMessageSize;
        expireMessagesPeriod = builder.expireMessagesPeriod;
        deadLetterStrategy = builder.deadLetterStrategy;
        redeliveryPolicy = builder.redeliveryPolicy;
        policies = List.copyOf(builder.policies);
        redeliveryPluginEntries = List.copyOf(builder.redeliveryPluginEntries);
        destinations = List.copyOf(builder.destinations);
        useVirtualTopics = builder.useVirtualTopics;
        virtualTopics = List.copyOf(builder.virtualTopics);
        compositeDestinations = List.copyOf(builder.compositeDestinations);
        discardingDlq = builder.discardingDlq;
        timeStamping = builder.timeStamping;
        statisticsPlugin = builder.statisticsPlugin;
        advisorySupport = builder.advisorySupport;
        useJmx = builder.useJmx;
        jmxDomain = builder.jmxDomain;
        security = builder.security;
        populateJMSXUserID = builder.populateJMSXUserID;
        offlineDurableSubscriberTimeout = builder.offlineDurableSubscriberTimeout;
        schedulerTimeZone = builder.schedulerTimeZone;
        traceIdProperties = builder.traceIdProperties;
        duplicateIdProperty = builder.duplicateIdProperty;
        duplicateWindow = builder.duplicateWindow;
        connectors = List.copyOf(builder.connectors);
        tls = builder.tls;
        console = builder.console;
        activeMqDefaults = builder.activeMqDefaults;
        Set<String> names = new HashSet<>();
        for (TransportConnector connector : connectors) {
            Check.unique("connector", names, connector.name());
        }
        policyMap = new PolicyMap(this, redeliveryPluginEntries);
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** The name by which {@code vm://} URLs find the broker. The default is {@code localhost}. */
    public String name() {
        return name;
    }

    /** Whether anything is kept on disk or in a database. The default is true. */
    public boolean persistent() {
        return persistent;
    }

    /** The store of a persistent broker. The default is one journal. */
    public StoreSettings store() {
        return store;
    }

    /** How often a standby tries to take the store. The default is 1 s. */
    public Duration lockAcquireSleepInterval() {
        return lockAcquireSleepInterval;
    }

    /** The memory and disk limits. */
    public SystemUsage usage() {
        return usage;
    }

    /** The largest message, in bytes, up to 1 GiB. The default is 64 MiB. */
    public long maxMessageSize() {
        return maxMessageSize;
    }

    /** The broker-wide {@link DestinationPolicy#expireMessagesPeriod()}. */
    public Duration expireMessagesPeriod() {
        return expireMessagesPeriod;
    }

    /** The broker-wide {@link DestinationPolicy#deadLetterStrategy()}. */
    public DeadLetterStrategy deadLetterStrategy() {
        return deadLetterStrategy;
    }

    /** The broker-wide {@link DestinationPolicy#redeliveryPolicy()}. */
    public Optional<RedeliveryPolicy> redeliveryPolicy() {
        return Optional.ofNullable(redeliveryPolicy);
    }

    /** The settings by destination; see {@link #policyFor}. */
    public List<PolicyEntry> policies() {
        return policies;
    }

    /** The destinations made at start. Others are made when first used. */
    public List<Address> destinations() {
        return destinations;
    }

    /** Whether {@code VirtualTopic.>} is virtual when no virtual topics are given. The default is true. */
    public boolean useVirtualTopics() {
        return useVirtualTopics;
    }

    /** The destinations that forward to others. */
    public List<CompositeDestination> compositeDestinations() {
        return compositeDestinations;
    }

    /** Which dead letters are dropped before any strategy sees them. */
    public Optional<DiscardingDlq> discardingDlq() {
        return Optional.ofNullable(discardingDlq);
    }

    /** How arriving messages are stamped. */
    public Optional<TimeStamping> timeStamping() {
        return Optional.ofNullable(timeStamping);
    }

    /** Whether requests to {@code ActiveMQ.Statistics.*} are answered. The default is false. */
    public boolean statisticsPlugin() {
        return statisticsPlugin;
    }

    /** Whether events are announced on {@code ActiveMQ.Advisory.*} topics. The default is false. */
    public boolean advisorySupport() {
        return advisorySupport;
    }

    /** Whether MBeans are registered. The default is false. */
    public boolean useJmx() {
        return useJmx;
    }

    /** The domain of the MBeans. The default is {@code io.saddlebag}. */
    public String jmxDomain() {
        return jmxDomain;
    }

    /** The users and their rights. By default there are none, and no checks. */
    public SecuritySettings security() {
        return security;
    }

    /** Whether each message gets its sender's name as {@code JMSXUserID}. The default is false. */
    public boolean populateJMSXUserID() {
        return populateJMSXUserID;
    }

    /** How long a durable subscription may be offline before it is removed. */
    public Optional<Duration> offlineDurableSubscriberTimeout() {
        return Optional.ofNullable(offlineDurableSubscriberTimeout);
    }

    /** The properties of which the first present is a message's trace id. */
    public List<String> traceIdProperties() {
        return traceIdProperties;
    }

    /** The property by which a repeated send is recognized. The default is {@code _AMQ_DUPL_ID}. */
    public String duplicateIdProperty() {
        return duplicateIdProperty;
    }

    /** How many of those ids are remembered. The default is 20,000. */
    public int duplicateWindow() {
        return duplicateWindow;
    }

    /** The listeners for clients in other processes. By default nothing listens. */
    public List<TransportConnector> connectors() {
        return connectors;
    }

    /** The keys of the connectors that use TLS. */
    public Optional<TlsSettings> tls() {
        return Optional.ofNullable(tls);
    }

    /** The web console. */
    public Optional<ConsoleSettings> console() {
        return Optional.ofNullable(console);
    }

    /** The absolute directory of the broker's files. The default is {@code saddlebag-data/<name>}. */
    public Path dataDirectory() {
        Path directory = dataDirectory != null ? dataDirectory : Path.of("saddlebag-data", fileName(name));
        return directory.toAbsolutePath().normalize();
    }

    /** Whether the broker waits for a store that another owns, instead of failing. The default is true only for JDBC. */
    public boolean standby() {
        return standby != null ? standby : store instanceof JdbcSettings;
    }

    /** The virtual topics that were given, or else the default one if {@link #useVirtualTopics()}. */
    public List<VirtualTopic> virtualTopics() {
        return virtualTopics.isEmpty() && useVirtualTopics
                ? List.of(VirtualTopic.builder("VirtualTopic.>").build())
                : virtualTopics;
    }

    /** The zone of cron schedules that name none. The default is the JVM's. */
    public ZoneId schedulerTimeZone() {
        return schedulerTimeZone != null ? schedulerTimeZone : ZoneId.systemDefault();
    }

    /** The settings in force for a destination. {@link PolicyEntry} says how they are chosen. */
    public DestinationPolicy policyFor(Address destination) {
        return policyMap.policyFor(destination);
    }

    /** Whether any of the dead letter strategies could send to the address. */
    public boolean isDeadLetterDestination(Address address) {
        return policyMap.isDeadLetterDestination(address);
    }

    boolean hasActiveMqDefaults() {
        return activeMqDefaults;
    }

    /** Escapes all that could leave the directory or that some file system refuses. */
    private static String fileName(String name) {
        StringBuilder safe = new StringBuilder();
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        for (int i = 0; i < bytes.length; i++) {
            byte b = bytes[i];
            boolean innerDot = b == '.' && i > 0 && i < bytes.length - 1;
            if (innerDot || b == '-' || b == '_' || (b > 0 && Character.isLetterOrDigit(b))) {
                safe.append((char) b);
            } else {
                safe.append('%').append(HexFormat.of().toHexDigits(b));
            }
        }
        return safe.toString();
    }

    private static String domain(String domain) {
        if (domain.isBlank()
                || domain.contains(":")
                || domain.contains("*")
                || domain.contains("?")
                || domain.contains("\n")) {
            throw Check.refused("jmxDomain", domain, "a name without : * or ?");
        }
        return domain;
    }

    /** Builds {@link BrokerSettings}, which describes each setting. */
    public static final class Builder {
        private String name = "localhost";
        private boolean persistent = true;
        private @Nullable Path dataDirectory;
        private StoreSettings store = JournalSettings.builder().build();
        private @Nullable Boolean standby;
        private Duration lockAcquireSleepInterval = Duration.ofSeconds(1);
        private SystemUsage usage = SystemUsage.builder().build();
        private long maxMessageSize = 64L << 20;
        private Duration expireMessagesPeriod = Duration.ofSeconds(1);
        private DeadLetterStrategy deadLetterStrategy =
                DeadLetterStrategy.individual().build();
        private @Nullable RedeliveryPolicy redeliveryPolicy;
        private final List<PolicyEntry> policies = new ArrayList<>();
        private final List<PolicyEntry> redeliveryPluginEntries = new ArrayList<>();
        private final List<Address> destinations = new ArrayList<>();
        private boolean useVirtualTopics = true;
        private final List<VirtualTopic> virtualTopics = new ArrayList<>();
        private final List<CompositeDestination> compositeDestinations = new ArrayList<>();
        private @Nullable DiscardingDlq discardingDlq;
        private @Nullable TimeStamping timeStamping;
        private boolean statisticsPlugin;
        private boolean advisorySupport;
        private boolean useJmx;
        private String jmxDomain = "io.saddlebag";
        private SecuritySettings security = SecuritySettings.builder().build();
        private boolean populateJMSXUserID;
        private @Nullable Duration offlineDurableSubscriberTimeout;
        private @Nullable ZoneId schedulerTimeZone;
        private List<String> traceIdProperties = List.of("traceparent", "breadcrumbId", "mats_TraceId");
        private String duplicateIdProperty = "_AMQ_DUPL_ID";
        private int duplicateWindow = 20_000;
        private final List<TransportConnector> connectors = new ArrayList<>();
        private @Nullable TlsSettings tls;
        private @Nullable ConsoleSettings console;
        private boolean activeMqDefaults;

        private Builder() {}

        private Builder(BrokerSettings from) {
            name = from.name;
            persistent = from.persistent;
            dataDirectory = from.dataDirectory;
            store = from.store;
            standby = from.standby;
            lockAcquireSleepInterval = from.lockAcquireSleepInterval;
            usage = from.usage;
            maxMessageSize = from.maxMessageSize;
            expireMessagesPeriod = from.expireMessagesPeriod;
            deadLetterStrategy = from.deadLetterStrategy;
            redeliveryPolicy = from.redeliveryPolicy;
            policies.addAll(from.policies);
            redeliveryPluginEntries.addAll(from.redeliveryPluginEntries);
            destinations.addAll(from.destinations);
            useVirtualTopics = from.useVirtualTopics;
            virtualTopics.addAll(from.virtualTopics);
            compositeDestinations.addAll(from.compositeDestinations);
            discardingDlq = from.discardingDlq;
            timeStamping = from.timeStamping;
            statisticsPlugin = from.statisticsPlugin;
            advisorySupport = from.advisorySupport;
            useJmx = from.useJmx;
            jmxDomain = from.jmxDomain;
            security = from.security;
            populateJMSXUserID = from.populateJMSXUserID;
            offlineDurableSubscriberTimeout = from.offlineDurableSubscriberTimeout;
            schedulerTimeZone = from.schedulerTimeZone;
            traceIdProperties = from.traceIdProperties;
            duplicateIdProperty = from.duplicateIdProperty;
            duplicateWindow = from.duplicateWindow;
            connectors.addAll(from.connectors);
            tls = from.tls;
            console = from.console;
            activeMqDefaults = from.activeMqDefaults;
        }

        public Builder name(String name) {
            this.name = Check.notBlank("brokerName", name);
            return this;
        }

        public Builder persistent(boolean persistent) {
            this.persistent = persistent;
            return this;
        }

        public Builder dataDirectory(Path dataDirectory) {
            this.dataDirectory = Objects.requireNonNull(dataDirectory, "dataDirectory");
            return this;
        }

        public Builder store(StoreSettings store) {
            this.store = Objects.requireNonNull(store, "store");
            return this;
        }

        public Builder standby(boolean standby) {
            this.standby = standby;
            return this;
        }

        public Builder lockAcquireSleepInterval(Duration lockAcquireSleepInterval) {
            this.lockAcquireSleepInterval = Check.positive("lockAcquireSleepInterval", lockAcquireSleepInterval);
            return this;
        }

        public Builder usage(SystemUsage usage) {
            this.usage = Objects.requireNonNull(usage, "usage");
            return this;
        }

        public Builder maxMessageSize(long maxMessageSize) {
            this.maxMessageSize = Check.between("maxMessageSize", maxMessageSize, 1, 1L << 30);
            return this;
        }

        public Builder expireMessagesPeriod(Duration expireMessagesPeriod) {
            this.expireMessagesPeriod = Check.notNegative("expireMessagesPeriod", expireMessagesPeriod);
            return this;
        }

        public Builder deadLetterStrategy(DeadLetterStrategy deadLetterStrategy) {
            this.deadLetterStrategy = Objects.requireNonNull(deadLetterStrategy, "deadLetterStrategy");
            return this;
        }

        public Builder redeliveryPolicy(RedeliveryPolicy redeliveryPolicy) {
            this.redeliveryPolicy = Objects.requireNonNull(redeliveryPolicy, "redeliveryPolicy");
            return this;
        }

        /** Adds to {@link BrokerSettings#policies()}. */
        public Builder policy(PolicyEntry policy) {
            policies.add(Objects.requireNonNull(policy, "policy"));
            return this;
        }

        /** Adds to {@link BrokerSettings#destinations()}. */
        public Builder destination(Address destination) {
            destinations.add(Check.single("destination", destination));
            return this;
        }

        public Builder useVirtualTopics(boolean useVirtualTopics) {
            this.useVirtualTopics = useVirtualTopics;
            return this;
        }

        /** Adds to {@link BrokerSettings#virtualTopics()}. */
        public Builder virtualTopic(VirtualTopic virtualTopic) {
            virtualTopics.add(Objects.requireNonNull(virtualTopic, "virtualTopic"));
            return this;
        }

        /** Adds to {@link BrokerSettings#compositeDestinations()}. */
        public Builder compositeDestination(CompositeDestination compositeDestination) {
            compositeDestinations.add(Objects.requireNonNull(compositeDestination, "compositeDestination"));
            return this;
        }

        public Builder discardingDlq(DiscardingDlq discardingDlq) {
            this.discardingDlq = Objects.requireNonNull(discardingDlq, "discardingDlq");
            return this;
        }

        public Builder timeStamping(TimeStamping timeStamping) {
            this.timeStamping = Objects.requireNonNull(timeStamping, "timeStamping");
            return this;
        }

        public Builder statisticsPlugin(boolean statisticsPlugin) {
            this.statisticsPlugin = statisticsPlugin;
            return this;
        }

        public Builder advisorySupport(boolean advisorySupport) {
            this.advisorySupport = advisorySupport;
            return this;
        }

        public Builder useJmx(boolean useJmx) {
            this.useJmx = useJmx;
            return this;
        }

        public Builder jmxDomain(String jmxDomain) {
            this.jmxDomain = domain(jmxDomain);
            return this;
        }

        public Builder security(SecuritySettings security) {
            this.security = Objects.requireNonNull(security, "security");
            return this;
        }

        public Builder populateJMSXUserID(boolean populateJMSXUserID) {
            this.populateJMSXUserID = populateJMSXUserID;
            return this;
        }

        public Builder offlineDurableSubscriberTimeout(Duration offlineDurableSubscriberTimeout) {
            this.offlineDurableSubscriberTimeout =
                    Check.positive("offlineDurableSubscriberTimeout", offlineDurableSubscriberTimeout);
            return this;
        }

        public Builder schedulerTimeZone(ZoneId schedulerTimeZone) {
            this.schedulerTimeZone = Objects.requireNonNull(schedulerTimeZone, "schedulerTimeZone");
            return this;
        }

        public Builder traceIdProperties(List<String> traceIdProperties) {
            this.traceIdProperties = List.copyOf(traceIdProperties);
            return this;
        }

        public Builder duplicateIdProperty(String duplicateIdProperty) {
            this.duplicateIdProperty = Check.notBlank("duplicateIdProperty", duplicateIdProperty);
            return this;
        }

        public Builder duplicateWindow(int duplicateWindow) {
            this.duplicateWindow = Check.atLeast("duplicateWindow", duplicateWindow, 1);
            return this;
        }

        /** Adds to {@link BrokerSettings#connectors()}. */
        public Builder connector(TransportConnector connector) {
            connectors.add(Objects.requireNonNull(connector, "connector"));
            return this;
        }

        /** Replaces {@link BrokerSettings#connectors()}. */
        public Builder connectors(List<TransportConnector> connectors) {
            this.connectors.clear();
            connectors.forEach(this::connector);
            return this;
        }

        public Builder tls(TlsSettings tls) {
            this.tls = Objects.requireNonNull(tls, "tls");
            return this;
        }

        /** Null turns the console off. */
        public Builder console(@Nullable ConsoleSettings console) {
            this.console = console;
            return this;
        }

        /** Sets {@link DestinationPolicy#redeliveryPlugin()} for the destinations that match, whatever their policy entries. */
        public Builder redeliveryPlugin(Address pattern, RedeliveryPolicy policy) {
            redeliveryPluginEntries.add(
                    PolicyEntry.builder(pattern).redeliveryPolicy(policy).build());
            return this;
        }

        /** Sets {@link DestinationPolicy#redeliveryPlugin()} for the destinations that no pattern matches. */
        public Builder redeliveryPlugin(RedeliveryPolicy policy) {
            redeliveryPluginEntries.add(
                    PolicyEntry.defaultEntry().redeliveryPolicy(policy).build());
            return this;
        }

        /**
         * Switches to ActiveMQ's defaults: expiry every 30 s, one {@code ActiveMQ.DLQ} for persistent messages only, no priority order, producers that wait for ever, 1 GiB for bodies (at most 70% of the heap), JMX under {@code org.apache.activemq}, advisories, and policy entries that inherit nothing from each other. Call it first, as it overwrites those settings.
         */
        public Builder activeMqDefaults() {
            activeMqDefaults = true;
            expireMessagesPeriod = Duration.ofSeconds(30);
            deadLetterStrategy =
                    DeadLetterStrategy.shared().processNonPersistent(false).build();
            usage = usage.toBuilder()
                    .memoryLimit(Limit.bytes(1L << 30).atMostPercent(70))
                    .sendFailIfNoSpaceAfterTimeout(Duration.ZERO)
                    .build();
            useJmx = true;
            jmxDomain = "org.apache.activemq";
            advisorySupport = true;
            return this;
        }

        public BrokerSettings build() {
            return new BrokerSettings(this);
        }
    }
}
