package io.saddlebag.config;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The web console. It needs the {@code broker-console} artifact. */
public final class ConsoleSettings {
    private final String host;
    private final int port;
    private final boolean fallBackToFreePort;
    private final List<User> users;
    private final @Nullable TlsSettings tls;

    private ConsoleSettings(Builder builder) {
        host = builder.host;
        port = builder.port;
        fallBackToFreePort = builder.fallBackToFreePort;
        users = List.copyOf(builder.users);
        tls = builder.tls;
        Set<String> names = new HashSet<>();
        for (User user : users) {
            Check.unique("user", names, user.name());
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** The address to listen on. The default is loopback. */
    public String host() {
        return host;
    }

    /** The port; 0 takes a free one. The default is 8161. */
    public int port() {
        return port;
    }

    /** Whether a free port is used when that one is taken. The default is false. */
    public boolean fallBackToFreePort() {
        return fallBackToFreePort;
    }

    /** Who may log in. */
    public List<User> users() {
        return users;
    }

    /** The keys for HTTPS. */
    public Optional<TlsSettings> tls() {
        return Optional.ofNullable(tls);
    }

    /** Builds {@link ConsoleSettings}, which describes each setting. */
    public static final class Builder {
        private String host = "127.0.0.1";
        private int port = 8161;
        private boolean fallBackToFreePort;
        private final List<User> users = new ArrayList<>();
        private @Nullable TlsSettings tls;

        private Builder() {}

        private Builder(ConsoleSettings from) {
            host = from.host;
            port = from.port;
            fallBackToFreePort = from.fallBackToFreePort;
            users.addAll(from.users);
            tls = from.tls;
        }

        public Builder host(String host) {
            this.host = Check.notBlank("host", host);
            return this;
        }

        public Builder port(int port) {
            this.port = Check.between("port", port, 0, 65_535);
            return this;
        }

        public Builder fallBackToFreePort(boolean fallBackToFreePort) {
            this.fallBackToFreePort = fallBackToFreePort;
            return this;
        }

        /** Adds to {@link ConsoleSettings#users()}. */
        public Builder user(User user) {
            users.add(Objects.requireNonNull(user, "user"));
            return this;
        }

        public Builder tls(TlsSettings tls) {
            this.tls = Objects.requireNonNull(tls, "tls");
            return this;
        }

        public ConsoleSettings build() {
            return new ConsoleSettings(this);
        }
    }
}
