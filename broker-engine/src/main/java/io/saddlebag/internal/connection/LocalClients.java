package io.saddlebag.internal.connection;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.ConnectionInfo;
import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientOptions;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.spi.ClientSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The open connections of one run of a broker, and the client ids that they have claimed. */
public final class LocalClients implements ClientSource {
    private final ClientContext context;

    @GuardedBy("this")
    private final Set<LocalClient> open = new LinkedHashSet<>();

    @GuardedBy("this")
    private final Map<String, List<LocalClient>> byClientId = new HashMap<>();

    @GuardedBy("this")
    private long total;

    @GuardedBy("this")
    private int count;

    @GuardedBy("this")
    private boolean closed;

    public LocalClients(ClientContext context) {
        this.context = context;
    }

    @Override
    public Client connect(ClientOptions options) {
        Rights rights =
                Rights.login(context.settings().security(), options.user(), options.password(), options.certificates());
        return register(new LocalClient(context, this, options, rights, true));
    }

    @Override
    public Client connectAsBroker(String purpose) {
        return connectUnlisted(purpose, Rights.ALL);
    }

    Client connectUnlisted(String purpose, Rights rights) {
        ClientOptions options = new ClientOptions(purpose, null, null, null, null, cause -> {});
        return register(new LocalClient(context, this, options, rights, false));
    }

    private synchronized LocalClient register(LocalClient connection) {
        if (closed) {
            throw new BrokerException(
                    BrokerException.Reason.UNAVAILABLE,
                    "The broker " + context.settings().name() + " has stopped");
        }
        open.add(connection);
        if (connection.isListed()) {
            total++;
            count++;
        }
        return connection;
    }

    /** Replicas share their ids. Each of them sees to it that only one of its own connections has an id. */
    synchronized void claim(String clientId, LocalClient connection) {
        if (!open.contains(connection)) {
            throw new BrokerException(BrokerException.Reason.UNAVAILABLE, "The connection is closed");
        }
        List<LocalClient> holders = byClientId.computeIfAbsent(clientId, unused -> new ArrayList<>(1));
        if (!holders.isEmpty() && !(connection.isReplicated() && holders.get(0).isReplicated())) {
            throw new BrokerException(
                    BrokerException.Reason.CLIENT_ID_IN_USE, "Another connection has the client id " + clientId);
        }
        holders.add(connection);
    }

    synchronized void closed(LocalClient connection) {
        if (open.remove(connection) && connection.isListed()) {
            count--;
        }
        String clientId = connection.clientId();
        if (clientId != null) {
            byClientId.computeIfPresent(
                    clientId, (id, holders) -> holders.remove(connection) && holders.isEmpty() ? null : holders);
        }
    }

    /** How many have been opened since the start. */
    public synchronized long total() {
        return total;
    }

    public List<ConnectionInfo> describe() {
        return listed().map(LocalClient::describe).toList();
    }

    public synchronized int count() {
        return count;
    }

    public List<ConsumerFigures> describeConsumers() {
        return listed().flatMap(connection -> connection.describeConsumers().stream())
                .toList();
    }

    private synchronized Stream<LocalClient> listed() {
        return List.copyOf(open).stream().filter(LocalClient::isListed);
    }

    /** Ends every connection, and tells each why. */
    public void close(BrokerException cause) {
        List<LocalClient> ending;
        synchronized (this) {
            closed = true;
            ending = List.copyOf(open);
        }
        // All stop taking before any gives back, or one would be handed what another has just returned.
        ending.forEach(connection -> connection.refuseUse(cause));
        for (LocalClient connection : ending) {
            connection.lose(cause, true);
        }
    }
}
