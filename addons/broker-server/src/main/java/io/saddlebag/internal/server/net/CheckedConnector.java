package io.saddlebag.internal.server.net;

import io.saddlebag.config.BrokerSettings;
import io.saddlebag.config.SecuritySettings;
import io.saddlebag.config.TlsSettings;
import io.saddlebag.config.TransportConnector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A connector whose URI, keys and exposure have been checked. Making one binds nothing. */
public final class CheckedConnector {
    static final UriOption<Long> MAX_CONNECTIONS = UriOption.number("maximumConnections", 10_000, 1, Integer.MAX_VALUE);
    static final UriOption<Long> HANDSHAKE_TIMEOUT =
            UriOption.millis("transport.connectAttemptTimeout", 10_000, 1, Integer.MAX_VALUE);
    static final UriOption<Long> WRITE_TIMEOUT =
            UriOption.millis("transport.soWriteTimeout", 300_000, 0, Integer.MAX_VALUE);
    static final UriOption<Long> SOCKET_BUFFER =
            UriOption.number("transport.socketBufferSize", 0, 0, Integer.MAX_VALUE);
    static final UriOption<Long> BACKLOG = UriOption.number("backlog", 5000, 1, Integer.MAX_VALUE);
    static final UriOption<Boolean> NO_DELAY = UriOption.flag("transport.tcpNoDelay", true);
    static final UriOption<Boolean> KEEP_ALIVE = UriOption.flag("transport.keepAlive", true);
    static final UriOption<List<String>> ALLOWED_ORIGINS = UriOption.list("allowedOrigins");
    static final UriOption<Long> MAX_PREFETCH_BYTES =
            UriOption.number("transport.maxPrefetchBytes", Runtime.getRuntime().maxMemory() / 8, 1, Long.MAX_VALUE);
    private static final UriOption<Long> MAX_FRAME_SIZE =
            UriOption.number("wireFormat.maxFrameSize", 0, 512, Long.MAX_VALUE);
    private static final UriOption<Boolean> NEED_CLIENT_AUTH = UriOption.flag("needClientAuth", false);
    private static final UriOption<Boolean> WANT_CLIENT_AUTH = UriOption.flag("wantClientAuth", false);
    private static final UriOption<List<String>> TLS_PROTOCOLS = UriOption.list("transport.enabledProtocols");
    private static final UriOption<List<String>> CIPHER_SUITES = UriOption.list("transport.enabledCipherSuites");

    private static final UriOption<List<String>> AUTO_PROTOCOLS = UriOption.list("auto.protocols");

    /** Room in a frame for what surrounds the largest message. */
    private static final int HEADER_ALLOWANCE = 1 << 20;

    /** No broker takes a message above 1 GiB. */
    private static final int LARGEST_FRAME = (1 << 30) + HEADER_ALLOWANCE;

    private final TransportConnector connector;
    private final BrokerSettings settings;
    private final boolean webSocket;
    private final List<Protocol> protocols;
    private final ConnectorOptions options;
    private final int maxFrameSize;
    private final InetSocketAddress address;
    private final @Nullable SSLContext tls;

    private CheckedConnector(TransportConnector connector, BrokerSettings settings, List<Protocol> known) {
        this.connector = connector;
        this.settings = settings;
        URI uri = connector.uri();
        List<String> parts =
                new ArrayList<>(List.of(uri.getScheme().toLowerCase(Locale.ROOT).split("\\+", -1)));
        parts.remove("nio");
        boolean secure = parts.remove("ssl") || parts.contains("wss");
        String scheme = parts.isEmpty() ? "tcp" : String.join("+", parts);
        webSocket = scheme.equals("ws") || scheme.equals("wss");
        boolean auto = scheme.equals("auto");
        List<Protocol> spoken = known.stream()
                .filter(p -> auto
                        || (webSocket ? !p.subprotocols().isEmpty() : p.scheme().equals(scheme)))
                .toList();
        if (spoken.isEmpty()) {
            throw new IllegalArgumentException("the scheme must be one of "
                    + known.stream().map(Protocol::scheme).collect(Collectors.joining(", "))
                    + ", auto or ws, with or without +nio and +ssl, or else nio, ssl or wss");
        }
        options = new ConnectorOptions(
                uri.getRawQuery(),
                optionsOf(spoken, secure, webSocket, auto),
                optionsOf(known, true, true, true),
                spoken);
        protocols = get(AUTO_PROTOCOLS).isEmpty() ? spoken : chosenFrom(spoken);
        long frameLimit = get(MAX_FRAME_SIZE);
        maxFrameSize = (int)
                Math.min(frameLimit > 0 ? frameLimit : settings.maxMessageSize() + HEADER_ALLOWANCE, LARGEST_FRAME);
        address = resolve(uri);
        refuseOpenAccess();
        tls = secure ? loadKeys() : null;
    }

    /** Throws an {@link IllegalArgumentException} that names the connector and what is wrong with it. */
    public static CheckedConnector of(TransportConnector connector, BrokerSettings settings, List<Protocol> known) {
        try {
            return new CheckedConnector(connector, settings, known);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Connector " + connector + ": " + e.getMessage(), e.getCause());
        }
    }

    private static List<UriOption<?>> optionsOf(
            List<Protocol> protocols, boolean secure, boolean webSocket, boolean auto) {
        List<UriOption<?>> options = new ArrayList<>(List.of(
                MAX_CONNECTIONS,
                MAX_FRAME_SIZE,
                MAX_PREFETCH_BYTES,
                HANDSHAKE_TIMEOUT,
                WRITE_TIMEOUT,
                SOCKET_BUFFER,
                BACKLOG,
                NO_DELAY,
                KEEP_ALIVE));
        if (secure) {
            options.addAll(List.of(NEED_CLIENT_AUTH, WANT_CLIENT_AUTH, TLS_PROTOCOLS, CIPHER_SUITES));
        }
        if (webSocket) {
            options.add(ALLOWED_ORIGINS);
        }
        if (auto) {
            options.add(AUTO_PROTOCOLS);
        }
        protocols.forEach(protocol -> options.addAll(protocol.options()));
        return options;
    }

    private List<Protocol> chosenFrom(List<Protocol> all) {
        List<String> names = get(AUTO_PROTOCOLS);
        for (String name : names) {
            if (!name.equals("all") && all.stream().noneMatch(protocol -> protocol.isCalled(name))) {
                throw new IllegalArgumentException("the option auto.protocols has '" + name
                        + "'; it takes default (which is OpenWire), amqp, stomp, mqtt and all");
            }
        }
        return all.stream()
                .filter(protocol -> names.contains("all") || names.stream().anyMatch(protocol::isCalled))
                .toList();
    }

    private static InetSocketAddress resolve(URI uri) {
        if (uri.getHost() == null || uri.getPort() < 0 || uri.getPort() > 65_535) {
            throw new IllegalArgumentException("it needs a host and a port from 0 to 65535");
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(uri.getHost()), uri.getPort());
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("the host " + uri.getHost() + " is unknown", e);
        }
    }

    private void refuseOpenAccess() {
        SecuritySettings security = settings.security();
        if (!address.getAddress().isLoopbackAddress()
                && !security.checksLogins()
                && !security.anonymousAccessAllowed()) {
            throw new IllegalArgumentException(
                    "it would let anyone on the network in, as the broker has no users. Add users (<simpleAuthenticationPlugin>, or SecuritySettings.Builder.user), listen on 127.0.0.1, or allow it with <simpleAuthenticationPlugin anonymousAccessAllowed=\"true\"/> (SecuritySettings.Builder.anonymousAccessAllowed)");
        }
    }

    private SSLContext loadKeys() {
        TlsSettings keys = settings.tls().orElseGet(CheckedConnector::keysOfJvm);
        if ((get(NEED_CLIENT_AUTH) || get(WANT_CLIENT_AUTH))
                && keys.trustStore().isEmpty()) {
            throw new IllegalArgumentException(
                    (get(NEED_CLIENT_AUTH) ? NEED_CLIENT_AUTH : WANT_CLIENT_AUTH).name()
                            + " needs a trust store, or a certificate from any public authority would pass. Add trustStore to <sslContext>, or TlsSettings.Builder.trustStore. The JVM's key store goes with javax.net.ssl.trustStore");
        }
        try {
            SSLContext context = keys.createSslContext();
            newEngine(context); // Refuses unknown protocols and cipher suites now, and not at the first connection.
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static TlsSettings keysOfJvm() {
        TlsSettings.Builder keys = TlsSettings.builder(
                Path.of(
                        jvmProperty("keyStore")
                                .orElseThrow(
                                        () -> new IllegalArgumentException(
                                                "TLS needs a key store: add <sslContext> or BrokerSettings.Builder.tls, or start the JVM with -Djavax.net.ssl.keyStore"))));
        jvmProperty("keyStorePassword").ifPresent(keys::keyStorePassword);
        jvmProperty("keyStoreType").ifPresent(keys::keyStoreType);
        jvmProperty("trustStore").map(Path::of).ifPresent(keys::trustStore);
        jvmProperty("trustStorePassword").ifPresent(keys::trustStorePassword);
        jvmProperty("trustStoreType").ifPresent(keys::trustStoreType);
        return keys.build();
    }

    private static Optional<String> jvmProperty(String name) {
        return Optional.ofNullable(System.getProperty("javax.net.ssl." + name));
    }

    private SSLEngine newEngine(SSLContext context) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        if (get(NEED_CLIENT_AUTH)) {
            engine.setNeedClientAuth(true);
        } else {
            engine.setWantClientAuth(get(WANT_CLIENT_AUTH));
        }
        if (!get(TLS_PROTOCOLS).isEmpty()) {
            engine.setEnabledProtocols(get(TLS_PROTOCOLS).toArray(String[]::new));
        }
        if (!get(CIPHER_SUITES).isEmpty()) {
            engine.setEnabledCipherSuites(get(CIPHER_SUITES).toArray(String[]::new));
        }
        return engine;
    }

    public String name() {
        return connector.name();
    }

    public <T> T get(UriOption<T> option) {
        return options.get(option);
    }

    /** In bytes. */
    public int maxFrameSize() {
        return maxFrameSize;
    }

    public List<String> optionsWithoutEffect() {
        List<String> names = new ArrayList<>(options.withoutEffect());
        if (get(MAX_FRAME_SIZE) > settings.maxMessageSize() + HEADER_ALLOWANCE) {
            names.add(MAX_FRAME_SIZE.name() + " (beyond the broker's maxMessageSize, " + settings.maxMessageSize()
                    + " bytes)");
        }
        return names;
    }

    /** One, unless this is a WebSocket or {@code auto} connector. */
    List<Protocol> protocols() {
        return protocols;
    }

    boolean isTls() {
        return tls != null;
    }

    boolean isWebSocket() {
        return webSocket;
    }

    InetSocketAddress address() {
        return address;
    }

    Optional<SSLEngine> newTlsEngine() {
        return Optional.ofNullable(tls).map(this::newEngine);
    }

    URI uriWithPort(int port) {
        return URI.create(connector.uri().getScheme() + "://" + connector.uri().getHost() + ":" + port);
    }

    @Override
    public String toString() {
        return connector.toString();
    }
}
