package io.saddlebag.internal.console.http;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request.
 *
 * @param user null without a login
 * @param token the bearer token that the request carried
 */
public record Caller(
        InetAddress address,
        @Nullable String user,
        @Nullable String token) {
    public boolean loggedIn() {
        return user != null;
    }

    /** The name for the audit log. */
    @Override
    public String toString() {
        return user + " (console, " + address.getHostAddress() + ")";
    }
}
