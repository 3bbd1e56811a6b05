package io.saddlebag.internal.server.net;

import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.config.BrokerSettings;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientOptions;
import io.saddlebag.internal.time.Timer;

/** What listeners need of the broker that they serve. */
public interface BrokerAccess {
    BrokerSettings settings();

    String version();

    Client connect(ClientOptions options);

    /** A connection with all rights, for a protocol's own bookkeeping. */
    Client connectAsBroker(String purpose);

    Timer timer();

    BrokerAdmin admin();
}
