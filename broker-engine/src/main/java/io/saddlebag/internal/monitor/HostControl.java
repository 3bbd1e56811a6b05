package io.saddlebag.internal.monitor;

import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the monitors need of a broker beyond its admin API. */
public interface HostControl {
    String version();

    /** The bound connectors, by name. */
    Map<String, URI> connectorUris();

    /** Throws {@code UNAUTHENTICATED} if the login is wrong. */
    void checkLogin(@Nullable String user, @Nullable String password);

    void start();

    void stop();
}
