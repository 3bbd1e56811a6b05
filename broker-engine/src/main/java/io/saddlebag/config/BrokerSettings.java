package io.saddlebag.config;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a broker that can be set. Instances are immutable.
 *
 * <pre>{@code
 * BrokerSettings settings = BrokerSettings.builder().name("shop").useJmx(true).build();
 * Broker broker = Broker.builder().settings(settings).build();
 * }</pre>
 */
public final class BrokerSettings {
    private static final long LARGEST_MESSAGE = 1L << 30;
    private static final String FRAME_LIMIT = "(?:^|[&.])[mM]axFrameSize=(\\d+)(?![^&])";

    private final BrokerValues values;
    private final long maxMessageSize;
    private final PolicyMap policyMap;

    private BrokerSettings(BrokerValues values) {
        this.values = values;
        if (values.connectors.size() > 1) {
            ValueCheck.unique("connector", values.connectors, TransportConnector::name);
        }
        maxMessageSize = values.maxMessageSize != null ? values.maxMessageSize : sizeOfFrames(values.connectors);
        policyMap = new PolicyMap(this, values.redeliveryPluginEntries);
    }

    /** In ActiveMQ a connector's frame limit is the only limit on a message, so whoever raises it means both. */
    private static long sizeOfFrames(List<TransportConnector> connectors) {
        double largest = 64 << 20;
        for (TransportConnector connector : connectors) {
            Matcher limit = Pattern.compile(FRAME_LIMIT)
                    .matcher(String.valueOf(connector.uri().getQuery()));
            while (limit.find()) {
                largest = Math.max(largest, Math.min(Double.parseDouble(limit.group(1)), LARGEST_MESSAGE));
            }
        }
        return (long) largest;
    }

    public static Builder builder() {
        return new Builder(new BrokerValues());
    }

    public Builder toBuilder() {
        return new Builder(values.copy());
    }

    /** The name by which {@code vm://} URLs find the broker. The default is {@code localhost}. */
    public String name() {
        return values.name;
    }

    /** Whether anything is kept on disk or in a database. The default is true. */
    public boolean persistent() {
        return values.persistent;
    }

    /** The store of a persistent broker. The default is one journal. */
    public StoreSettings store() {
        return values.store;
    }

    /** How often a standby tries to take the store. The default is 1 s. */
    public Duration lockAcquireSleepInterval() {
        return values.lockAcquireSleepInterval;
    }

    /** The memory and disk limits. */
    public SystemUsage usage() {
        return values.usage;
    }

    /**
     * The largest message, in bytes. The default is 64 MiB, or a connector's larger frame limit. A journal takes under
     * 1,000 MiB, and a database 500 MB.
     */
    public long maxMessageSize() {
        return maxMessageSize;
    }

    /** The broker-wide {@link DestinationPolicy#expireMessagesPeriod()}. */
    public Duration expireMessagesPeriod() {
        return values.expireMessagesPeriod;
    }

    /** The broker-wide {@link DestinationPolicy#deadLetterStrategy()}. */
    public DeadLetterStrategy deadLetterStrategy() {
        return values.deadLetterStrategy;
    }

    /** The broker-wide {@link DestinationPolicy#redeliveryPolicy()}. */
    public Optional<RedeliveryPolicy> redeliveryPolicy() {
        return values.redeliveryPolicy;
    }

    /** The settings by destination; see {@link #policyFor}. */
    public List<PolicyEntry> policies() {
        return values.policies;
    }

    /** The destinations made at start. Others are made when first used. */
    public List<Address> destinations() {
        return values.destinations;
    }

    /** The durable subscriptions made at start, unless they are there. They are never removed for being offline. */
    public List<DurableSubscription> durableSubscriptions() {
        return values.durableSubscriptions;
    }

    /** Whether {@code VirtualTopic.>} is virtual when no virtual topics are given. The default is true. */
    public boolean useVirtualTopics() {
        return values.useVirtualTopics;
    }

    /** The destinations that forward to others. */
    public List<CompositeDestination> compositeDestinations() {
        return values.compositeDestinations;
    }

    /** Which dead letters are dropped before any strategy sees them. */
    public Optional<DiscardingDlq> discardingDlq() {
        return values.discardingDlq;
    }

    /** How arriving messages are stamped. */
    public Optional<TimeStamping> timeStamping() {
        return values.timeStamping;
    }

    /** Whether each start empties the store. The default is false, and a standby refuses it. */
    public boolean deleteAllMessagesOnStartup() {
        return values.deleteAllMessagesOnStartup;
    }

    /** Whether every message is made persistent, or none is. By default each stays as it was sent. */
    public Optional<Boolean> forcePersistence() {
        return Optional.ofNullable(values.forcePersistence);
    }

    /** Whether requests to {@code ActiveMQ.Statistics.*} are answered. The default is false. */
    public boolean statisticsPlugin() {
        return values.statisticsPlugin;
    }

    /** Whether events are announced on {@code ActiveMQ.Advisory.*} topics. The default is false. */
    public boolean advisorySupport() {
        return values.advisorySupport;
    }

    /** Whether MBeans are registered. The default is false. */
    public boolean useJmx() {
        return values.useJmx;
    }

    /** The domain of the MBeans. The default is {@code io.saddlebag}. */
    public String jmxDomain() {
        return values.jmxDomain;
    }

    /** The users and their rights. By default there are none, and no checks. */
    public SecuritySettings security() {
        return values.security;
    }

    /** Whether each message gets its sender's name as {@code JMSXUserID}. The default is false. */
    public boolean populateJMSXUserID() {
        return values.populateJMSXUserID;
    }

    /** How long a durable subscription may be offline before it is removed. */
    public Optional<Duration> offlineDurableSubscriberTimeout() {
        return Optional.ofNullable(values.offlineDurableSubscriberTimeout);
    }

    /** The properties of which the first present is a message's trace id. */
    public List<String> traceIdProperties() {
        return values.traceIdProperties;
    }

    /** The property by which a repeated send is recognized. The default is {@code _AMQ_DUPL_ID}. */
    public String duplicateIdProperty() {
        return values.duplicateIdProperty;
    }

    /** How many of those ids are remembered. The default is 20,000. */
    public int duplicateWindow() {
        return values.duplicateWindow;
    }

    /** The listeners for clients in other processes. By default nothing listens. */
    public List<TransportConnector> connectors() {
        return values.connectors;
    }

    /** The keys of the connectors that use TLS. */
    public Optional<TlsSettings> tls() {
        return values.tls;
    }

    /** The web console. */
    public Optional<ConsoleSettings> console() {
        return values.console;
    }

    /** The absolute directory of the broker's files. The default is {@code saddlebag-data/<name>}. */
    public Path dataDirectory() {
        Path directory =
                values.dataDirectory != null ? values.dataDirectory : Path.of("saddlebag-data", values.folderName());
        return directory.toAbsolutePath().normalize();
    }

    /** The absolute directory in which the HTTP API may make backups. Without one it makes none. */
    public Optional<Path> backupDirectory() {
        return Optional.ofNullable(values.backupDirectory)
                .map(path -> path.toAbsolutePath().normalize());
    }

    /** Whether the broker waits for a store that another owns, instead of failing. The default is true only for JDBC. */
    public boolean standby() {
        return values.replicas || (values.standby != null ? values.standby : values.store instanceof JdbcSettings);
    }

    /** Whether a standby sends and consumes through the owner. It implies {@link #standby()}. The default is false. */
    public boolean replicas() {
        return values.replicas;
    }

    /** Where the owner listens for the other replicas. If empty, at the address by which it reaches the database. */
    public Optional<String> replicaAddress() {
        return Optional.ofNullable(values.replicaAddress);
    }

    /** The port at that address. The default is 0, which is any free one. */
    public int replicaPort() {
        return values.replicaPort;
    }

    /** What this replica is called in logs and among the connections. If empty, the machine's name. */
    public Optional<String> replicaName() {
        return Optional.ofNullable(values.replicaName);
    }

    /** The virtual topics that were given, or else the default one if {@link #useVirtualTopics()}. */
    public List<VirtualTopic> virtualTopics() {
        return values.virtualTopics.isEmpty() && values.useVirtualTopics
                ? List.of(VirtualTopic.builder("VirtualTopic.>").build())
                : values.virtualTopics;
    }

    /** The zone of cron schedules that name none. The default is the JVM's. */
    public ZoneId schedulerTimeZone() {
        return values.schedulerTimeZone != null ? values.schedulerTimeZone : ZoneId.systemDefault();
    }

    /** The settings in force for a destination. {@link PolicyEntry} says how they are chosen. */
    public DestinationPolicy policyFor(Address destination) {
        return policyMap.policyFor(destination);
    }

    /** Whether any of the dead letter strategies could send to the address. */
    public boolean isDeadLetterDestination(Address address) {
        return policyMap.isDeadLetterDestination(address);
    }

    /** Whether it started from {@link Builder#activeMqDefaults}, so that selectors and crons mean what they do there. */
    public boolean hasActiveMqDefaults() {
        return values.activeMqDefaults;
    }

    private static String domain(String domain) {
        if (domain.isBlank() || !domain.matches("[^:*?\n]*")) {
            throw ValueCheck.refused("jmxDomain", domain, "a name without : * or ?");
        }
        return domain;
    }

    /** Builds {@link BrokerSettings}, which describes each setting. */
    public static final class Builder {
        private final BrokerValues values;

        private Builder(BrokerValues values) {
            this.values = values;
        }

        public Builder name(String name) {
            values.name = ValueCheck.notBlank("brokerName", name);
            return this;
        }

        public Builder persistent(boolean persistent) {
            values.persistent = persistent;
            return this;
        }

        public Builder dataDirectory(Path dataDirectory) {
            values.dataDirectory = Objects.requireNonNull(dataDirectory, "dataDirectory");
            return this;
        }

        public Builder backupDirectory(Path backupDirectory) {
            values.backupDirectory = Objects.requireNonNull(backupDirectory, "backupDirectory");
            return this;
        }

        public Builder store(StoreSettings store) {
            values.store = Objects.requireNonNull(store, "store");
            return this;
        }

        public Builder standby(boolean standby) {
            values.standby = standby;
            return this;
        }

        public Builder replicas(boolean replicas) {
            values.replicas = replicas;
            return this;
        }

        public Builder replicaAddress(String replicaAddress) {
            values.replicaAddress = ValueCheck.notBlank("replicaAddress", replicaAddress);
            return this;
        }

        public Builder replicaPort(int replicaPort) {
            values.replicaPort = ValueCheck.between("replicaPort", replicaPort, 0, 65_535);
            return this;
        }

        public Builder replicaName(String replicaName) {
            values.replicaName = ValueCheck.notBlank("replicaName", replicaName);
            return this;
        }

        public Builder lockAcquireSleepInterval(Duration lockAcquireSleepInterval) {
            values.lockAcquireSleepInterval = ValueCheck.positive("lockAcquireSleepInterval", lockAcquireSleepInterval);
            return this;
        }

        public Builder usage(SystemUsage usage) {
            values.usage = Objects.requireNonNull(usage, "usage");
            return this;
        }

        public Builder maxMessageSize(long maxMessageSize) {
            values.maxMessageSize = ValueCheck.between("maxMessageSize", maxMessageSize, 1, LARGEST_MESSAGE);
            return this;
        }

        public Builder expireMessagesPeriod(Duration expireMessagesPeriod) {
            values.expireMessagesPeriod = ValueCheck.notNegative("expireMessagesPeriod", expireMessagesPeriod);
            return this;
        }

        public Builder deadLetterStrategy(DeadLetterStrategy deadLetterStrategy) {
            values.deadLetterStrategy = Objects.requireNonNull(deadLetterStrategy, "deadLetterStrategy");
            return this;
        }

        public Builder redeliveryPolicy(RedeliveryPolicy redeliveryPolicy) {
            values.redeliveryPolicy = Optional.of(Objects.requireNonNull(redeliveryPolicy, "redeliveryPolicy"));
            return this;
        }

        /** Adds to {@link BrokerSettings#policies()}. */
        public Builder policy(PolicyEntry policy) {
            values.policies = Values.with(values.policies, Objects.requireNonNull(policy, "policy"));
            return this;
        }

        /** Adds to {@link BrokerSettings#destinations()}. */
        public Builder destination(Address destination) {
            values.destinations = Values.with(values.destinations, ValueCheck.single("destination", destination));
            return this;
        }

        /** Adds to {@link BrokerSettings#durableSubscriptions()}. */
        public Builder durableSubscription(DurableSubscription subscription) {
            for (DurableSubscription other : values.durableSubscriptions) {
                if (other.name().equals(subscription.name()) && other.clientId().equals(subscription.clientId())) {
                    throw ValueCheck.refused("durableSubscription", other.name(), "declared once for its client id");
                }
            }
            values.durableSubscriptions = Values.with(values.durableSubscriptions, subscription);
            return this;
        }

        public Builder useVirtualTopics(boolean useVirtualTopics) {
            values.useVirtualTopics = useVirtualTopics;
            return this;
        }

        /** Adds to {@link BrokerSettings#virtualTopics()}. */
        public Builder virtualTopic(VirtualTopic virtualTopic) {
            values.virtualTopics =
                    Values.with(values.virtualTopics, Objects.requireNonNull(virtualTopic, "virtualTopic"));
            return this;
        }

        /** Adds to {@link BrokerSettings#compositeDestinations()}. */
        public Builder compositeDestination(CompositeDestination compositeDestination) {
            values.compositeDestinations = Values.with(
                    values.compositeDestinations, Objects.requireNonNull(compositeDestination, "compositeDestination"));
            return this;
        }

        public Builder discardingDlq(DiscardingDlq discardingDlq) {
            values.discardingDlq = Optional.of(Objects.requireNonNull(discardingDlq, "discardingDlq"));
            return this;
        }

        public Builder timeStamping(TimeStamping timeStamping) {
            values.timeStamping = Optional.of(Objects.requireNonNull(timeStamping, "timeStamping"));
            return this;
        }

        public Builder deleteAllMessagesOnStartup(boolean deleteAllMessagesOnStartup) {
            values.deleteAllMessagesOnStartup = deleteAllMessagesOnStartup;
            return this;
        }

        public Builder forcePersistence(boolean forcePersistence) {
            values.forcePersistence = forcePersistence;
            return this;
        }

        public Builder statisticsPlugin(boolean statisticsPlugin) {
            values.statisticsPlugin = statisticsPlugin;
            return this;
        }

        public Builder advisorySupport(boolean advisorySupport) {
            values.advisorySupport = advisorySupport;
            return this;
        }

        public Builder useJmx(boolean useJmx) {
            values.useJmx = useJmx;
            return this;
        }

        public Builder jmxDomain(String jmxDomain) {
            values.jmxDomain = domain(jmxDomain);
            return this;
        }

        public Builder security(SecuritySettings security) {
            values.security = Objects.requireNonNull(security, "security");
            return this;
        }

        public Builder populateJMSXUserID(boolean populateJMSXUserID) {
            values.populateJMSXUserID = populateJMSXUserID;
            return this;
        }

        public Builder offlineDurableSubscriberTimeout(Duration offlineDurableSubscriberTimeout) {
            values.offlineDurableSubscriberTimeout =
                    ValueCheck.positive("offlineDurableSubscriberTimeout", offlineDurableSubscriberTimeout);
            return this;
        }

        public Builder schedulerTimeZone(ZoneId schedulerTimeZone) {
            values.schedulerTimeZone = Objects.requireNonNull(schedulerTimeZone, "schedulerTimeZone");
            return this;
        }

        public Builder traceIdProperties(List<String> traceIdProperties) {
            values.traceIdProperties = List.copyOf(traceIdProperties);
            return this;
        }

        public Builder duplicateIdProperty(String duplicateIdProperty) {
            values.duplicateIdProperty = ValueCheck.notBlank("duplicateIdProperty", duplicateIdProperty);
            return this;
        }

        public Builder duplicateWindow(int duplicateWindow) {
            values.duplicateWindow = ValueCheck.atLeast("duplicateWindow", duplicateWindow, 1);
            return this;
        }

        /** Adds to {@link BrokerSettings#connectors()}. */
        public Builder connector(TransportConnector connector) {
            values.connectors = Values.with(values.connectors, Objects.requireNonNull(connector, "connector"));
            return this;
        }

        /** Replaces {@link BrokerSettings#connectors()}. */
        public Builder connectors(List<TransportConnector> connectors) {
            values.connectors = List.of();
            connectors.forEach(this::connector);
            return this;
        }

        public Builder tls(TlsSettings tls) {
            values.tls = Optional.of(Objects.requireNonNull(tls, "tls"));
            return this;
        }

        /** Null turns the console off. */
        public Builder console(@Nullable ConsoleSettings console) {
            values.console = Optional.ofNullable(console);
            return this;
        }

        /**
         * Sets {@link DestinationPolicy#redeliveryPlugin()} for the destinations that match, whatever their policy
         * entries.
         */
        public Builder redeliveryPlugin(Address pattern, RedeliveryPolicy policy) {
            values.redeliveryPluginEntries = Values.with(
                    values.redeliveryPluginEntries,
                    new PolicyMap.PluginEntry(Optional.of(pattern), Objects.requireNonNull(policy, "policy")));
            return this;
        }

        /** Sets {@link DestinationPolicy#redeliveryPlugin()} for the destinations that no pattern matches. */
        public Builder redeliveryPlugin(RedeliveryPolicy policy) {
            values.redeliveryPluginEntries = Values.with(
                    values.redeliveryPluginEntries,
                    new PolicyMap.PluginEntry(Optional.empty(), Objects.requireNonNull(policy, "policy")));
            return this;
        }

        /**
         * Switches to ActiveMQ's defaults: expiry every 30 s, one {@code ActiveMQ.DLQ} for persistent messages only, no
         * priority order, producers that wait for ever, 1 GiB for bodies (at most 70% of the heap), JMX under
         * {@code org.apache.activemq}, advisories, and policy entries that inherit nothing from each other. Call it
         * first, as it overwrites those settings.
         */
        public Builder activeMqDefaults() {
            values.useActiveMqDefaults();
            return this;
        }

        public BrokerSettings build() {
            return new BrokerSettings(values.copy());
        }
    }
}
