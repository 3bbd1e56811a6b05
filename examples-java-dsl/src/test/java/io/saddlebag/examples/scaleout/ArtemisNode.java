package io.saddlebag.examples.scaleout;

import static java.util.Objects.requireNonNull;

import io.saddlebag.support.Ports;
import java.nio.file.Path;
import java.util.List;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.ClusterConnectionConfiguration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.postoffice.Bindings;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.cluster.RemoteQueueBinding;
import org.apache.activemq.artemis.core.server.cluster.impl.MessageLoadBalancingType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.jspecify.annotations.Nullable;

/** An Artemis broker on loopback that keeps its port and its journal when it is stopped and started again. */
final class ArtemisNode {
    private final ConfigurationImpl config = new ConfigurationImpl();
    private final String url = "tcp://127.0.0.1:" + Ports.free();
    private @Nullable ActiveMQServer server;

    ArtemisNode(Path directory, String... queues) throws Exception {
        config.setBrokerInstance(directory.toFile());
        config.setSecurityEnabled(false).setJMXManagementEnabled(false).setMaxDiskUsage(-1);
        config.setJournalType(JournalType.NIO).setJournalFileSize(1 << 20);
        config.addAcceptorConfiguration("tcp", url).addConnectorConfiguration("self", url);
        // Without a redistribution delay, messages stay on a node that has no consumer for them.
        config.addAddressSetting("#", new AddressSettings().setRedistributionDelay(0));
        for (String queue : queues) {
            config.addQueueConfiguration(QueueConfiguration.of(queue).setRoutingType(RoutingType.ANYCAST));
        }
    }

    String url() {
        return url;
    }

    /** By a static connector, so nothing is broadcast. */
    void clusterWith(ArtemisNode other) throws Exception {
        config.addConnectorConfiguration("other", other.url);
        config.addClusterConfiguration(new ClusterConnectionConfiguration()
                .setName("shop")
                .setConnectorName("self")
                .setStaticConnectors(List.of("other"))
                .setMessageLoadBalancingType(MessageLoadBalancingType.ON_DEMAND)
                .setRetryInterval(100));
    }

    void start() throws Exception {
        server = ActiveMQServers.newActiveMQServer(config, true);
        server.start();
    }

    void stop() throws Exception {
        if (server != null) {
            server.stop();
        }
    }

    /** Exact only at rest: it is a sum of counts that Artemis changes one after the other. */
    long size(String queue) {
        return requireNonNull(server).locateQueue(queue).getMessageCount();
    }

    boolean hasConsumers(String queue) {
        return requireNonNull(server).locateQueue(queue).getConsumerCount() > 0;
    }

    /** Whether the cluster has formed so far that this node would pass on the queue's messages. */
    boolean knowsOfConsumersElsewhere(String queue) throws Exception {
        Bindings bindings = requireNonNull(server).getPostOffice().getBindingsForAddress(SimpleString.of(queue));
        return bindings.getBindings().stream()
                .anyMatch(binding -> binding instanceof RemoteQueueBinding remote && remote.consumerCount() > 0);
    }
}
