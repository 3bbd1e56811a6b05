package io.saddlebag.internal.client;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.RedeliveryPolicy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Who connects, and how.
 *
 * @param redeliveryPolicy applies to destinations that have no policy of their own
 * @param onLost told once, on a thread of the broker's, if the broker ends the connection
 */
public record ClientOptions(
        String protocol,
        @Nullable String remoteAddress,
        @Nullable String user,
        @Nullable String password,
        @Nullable RedeliveryPolicy redeliveryPolicy,
        Consumer<BrokerException> onLost) {

    @Override
    public String toString() {
        return protocol + " client " + user;
    }
}
