package io.saddlebag.internal.server;

import io.saddlebag.config.TlsSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;

/** A self-signed key for localhost that trusts itself, made once with the JDK's keytool. */
public final class TestKeys {
    public static final String PASSWORD = "test-password";
    public static final Path STORE = generate();

    private TestKeys() {}

    private static Path generate() {
        try {
            Path store = Files.createTempDirectory(Path.of("target"), "keys")
                    .resolve("localhost.p12")
                    .toAbsolutePath();
            Programs.run(
                    Programs.jdkTool("keytool"),
                    "-J-XX:TieredStopAtLevel=1",
                    "-genkeypair",
                    "-alias",
                    "localhost",
                    "-keyalg",
                    "EC",
                    "-dname",
                    "CN=localhost",
                    "-ext",
                    "san=dns:localhost,ip:127.0.0.1",
                    "-keystore",
                    store.toString(),
                    "-storepass",
                    PASSWORD);
            return store;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static TlsSettings settings() {
        return TlsSettings.builder(STORE)
                .keyStorePassword(PASSWORD)
                .trustStore(STORE)
                .trustStorePassword(PASSWORD)
                .build();
    }

    /** For a client that trusts the key, and presents it if asked. */
    public static SSLContext context() throws IOException, GeneralSecurityException {
        return settings().createSslContext();
    }
}
