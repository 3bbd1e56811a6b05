package io.saddlebag.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.config.Address;
import io.saddlebag.config.JdbcSettings;
import io.saddlebag.internal.Rig;
import io.saddlebag.internal.spi.DaemonThreads;
import io.saddlebag.support.Ports;
import io.saddlebag.support.PostgresCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What may stand between the store and PostgreSQL. */
@Tag("slow")
class PostgresNetworkTest {
    private static final Path PGBOUNCER = Path.of("/usr/sbin/pgbouncer");

    @AutoClose("crash")
    private static PostgresCluster postgres;

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeAll
    static void startDatabase(@TempDir Path directory) throws Exception {
        postgres = PostgresCluster.startIn(directory);
    }

    @Test
    void theStoreWorksThroughPgBouncerInTransactionMode() throws Exception {
        assumeTrue(Files.exists(PGBOUNCER) || "true".equals(System.getenv("CI")), "PgBouncer is not installed");
        int port = Ports.free();
        Process pooler = startPgBouncer(port);
        try {
            DataSource source = PostgresCluster.dataSource(PostgresCluster.url(port));
            await().ignoreExceptions().until(() -> {
                try (Connection connection = source.getConnection()) {
                    return connection.isValid(1);
                }
            });
            rig.settings().store(JdbcSettings.builder(source).build());
            Address queue = Address.queue("orders");
            String[] texts = IntStream.range(0, 30).mapToObj(Integer::toString).toArray(String[]::new);
            for (int round = 0; round < 2; round++) {
                rig.send(queue, texts);
                rig.restart();
                assertThat(rig.drain(queue)).containsExactly(texts);
            }
            rig.host().stop();
        } finally {
            pooler.destroyForcibly().waitFor();
        }
        // The store hides a failed statement by trying it again.
        assertThat(postgres.log()).doesNotContain("prepared statement");
    }

    private Process startPgBouncer(int port) throws IOException {
        Path users = Files.writeString(rig.directory().resolve("users"), "\"postgres\" \"\"\n");
        Path settings = Files.write(
                rig.directory().resolve("pgbouncer.ini"),
                List.of(
                        "[databases]",
                        "postgres = host=127.0.0.1 port=" + postgres.port(),
                        "[pgbouncer]",
                        "listen_addr = 127.0.0.1",
                        "listen_port = " + port,
                        "unix_socket_dir =",
                        "auth_type = trust",
                        "auth_file = " + users,
                        "pool_mode = transaction",
                        "server_round_robin = 1",
                        "ignore_startup_parameters = extra_float_digits"));
        List<String> command = new ArrayList<>(List.of(PGBOUNCER.toString(), "-q", settings.toString()));
        if (PostgresCluster.ROOT) {
            command.addAll(1, List.of("-u", "postgres"));
        }
        return new ProcessBuilder(command).start();
    }

    @Test
    void aLargeWriteOnADeadConnectionEndsAndSoDoesClosingIt() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket relay = new ServerSocket(0, 1, loopback);
                Socket server = new Socket(loopback, postgres.port())) {
            DaemonThreads.create("relay", () -> relayUntilLarge(relay, server)).start();
            JdbcSettings settings = JdbcSettings.builder(
                            PostgresCluster.dataSource(PostgresCluster.url(relay.getLocalPort())))
                    .build();
            try (JdbcConnection connection = new JdbcConnection(settings, false, Duration.ofSeconds(1))) {
                assertThatThrownBy(() -> connection.execute("SELECT length(?)", new byte[6 << 20]))
                        .isInstanceOf(SQLTimeoutException.class);
                assertThat(connection.isOpen()).isFalse();
            }
        }
    }

    /** Stops reading from the client after 64 KiB, and leaves its socket open while the server's is. */
    private static void relayUntilLarge(ServerSocket relay, Socket server) {
        try (Socket client = relay.accept()) {
            byte[] buffer = new byte[4096];
            client.setSoTimeout(5);
            server.setSoTimeout(5);
            for (int sent = 0; ; ) {
                sent += sent < 64 << 10 ? copy(client, server, buffer) : 0;
                copy(server, client, buffer);
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    @CanIgnoreReturnValue
    private static int copy(Socket from, Socket to, byte[] buffer) throws IOException {
        try {
            int count = Math.max(0, from.getInputStream().read(buffer));
            to.getOutputStream().write(buffer, 0, count);
            return count;
        } catch (SocketTimeoutException nothing) {
            return 0;
        }
    }
}
