package io.saddlebag.config;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@link BrokerSettings} holds, with the defaults. A builder changes its own, and gives the settings a copy that
 * nobody changes. Every value is immutable, so the copy can be shallow.
 */
final class BrokerValues implements Cloneable {
    String name = "localhost";
    boolean persistent = true;

    @Nullable
    Path dataDirectory;

    StoreSettings store = JournalSettings.builder().build();

    @Nullable
    Boolean standby;

    Duration lockAcquireSleepInterval = Duration.ofSeconds(1);
    SystemUsage usage = SystemUsage.builder().build();
    long maxMessageSize = 64L << 20;
    Duration expireMessagesPeriod = Duration.ofSeconds(1);
    DeadLetterStrategy deadLetterStrategy = DeadLetterStrategy.individual().build();

    @Nullable
    RedeliveryPolicy redeliveryPolicy;

    List<PolicyEntry> policies = List.of();
    List<PolicyEntry> redeliveryPluginEntries = List.of();
    List<Address> destinations = List.of();
    boolean useVirtualTopics = true;
    List<VirtualTopic> virtualTopics = List.of();
    List<CompositeDestination> compositeDestinations = List.of();

    @Nullable
    DiscardingDlq discardingDlq;

    @Nullable
    TimeStamping timeStamping;

    boolean statisticsPlugin;
    boolean advisorySupport;
    boolean useJmx;
    String jmxDomain = "io.saddlebag";
    SecuritySettings security = SecuritySettings.builder().build();
    boolean populateJMSXUserID;

    @Nullable
    Duration offlineDurableSubscriberTimeout;

    @Nullable
    ZoneId schedulerTimeZone;

    List<String> traceIdProperties = List.of("traceparent", "breadcrumbId", "mats_TraceId");
    String duplicateIdProperty = "_AMQ_DUPL_ID";
    int duplicateWindow = 20_000;
    List<TransportConnector> connectors = List.of();

    @Nullable
    TlsSettings tls;

    @Nullable
    ConsoleSettings console;

    boolean activeMqDefaults;

    BrokerValues copy() {
        try {
            return (BrokerValues) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    void useActiveMqDefaults() {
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
    }

    /** The name, with escapes for all that could leave the directory or that some file system refuses. */
    String folderName() {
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
}
