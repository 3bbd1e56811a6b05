package io.saddlebag.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Resolves a destination's policy, once for each combination of entries that match. */
final class PolicyMap {
    private final DestinationPolicy brokerWide;
    private final List<PolicyEntry> entries;
    private final List<PolicyEntry> pluginEntries;
    private final boolean inherit;
    private final Map<Key, DestinationPolicy> resolved = new ConcurrentHashMap<>();

    /** Each plugin entry carries the redelivery plugin's policy for its pattern, and nothing else. */
    PolicyMap(BrokerSettings broker, List<PolicyEntry> pluginEntries) {
        this.brokerWide = new DestinationPolicy(broker);
        this.entries = broker.policies();
        this.pluginEntries = pluginEntries;
        this.inherit = !broker.hasActiveMqDefaults();
    }

    DestinationPolicy policyFor(Address destination) {
        if (entries.isEmpty() && pluginEntries.isEmpty()) {
            return brokerWide;
        }
        List<PolicyEntry> matching = Precedence.matching(entries, PolicyEntry::pattern, destination);
        Optional<RedeliveryPolicy> plugin =
                Precedence.matching(pluginEntries, PolicyEntry::pattern, destination).stream()
                        .findFirst()
                        .map(entry -> entry.redeliveryPolicy);
        Key key = new Key(inherit || matching.isEmpty() ? matching : List.of(matching.get(0)), plugin);
        return resolved.computeIfAbsent(key, this::resolve);
    }

    boolean isDeadLetterDestination(Address address) {
        for (PolicyEntry entry : entries) {
            if (entry.deadLetterStrategy != null && entry.deadLetterStrategy.isDeadLetterDestination(address)) {
                return true;
            }
        }
        return brokerWide.deadLetterStrategy().isDeadLetterDestination(address);
    }

    private DestinationPolicy resolve(Key key) {
        DestinationPolicy policy =
                new DestinationPolicy(brokerWide, PolicyEntry.defaultEntry().build(), key.plugin);
        for (int i = key.closestFirst.size() - 1; i >= 0; i--) {
            policy = new DestinationPolicy(policy, key.closestFirst.get(i), key.plugin);
        }
        return policy;
    }

    private record Key(List<PolicyEntry> closestFirst, Optional<RedeliveryPolicy> plugin) {}
}
