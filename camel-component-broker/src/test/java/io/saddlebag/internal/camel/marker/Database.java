package io.saddlebag.internal.camel.marker;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import io.saddlebag.support.Ports;
import io.saddlebag.support.PostgresCluster;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** The databases under test. A server starts on loopback at its first use, and ends with the JVM. */
@SuppressWarnings("ImmutableEnumChecker") // Each has one server for the whole JVM.
enum Database {
    H2,
    POSTGRES,
    MARIADB;

    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    private int port;

    /** The URL of a new, empty schema. */
    synchronized String create() throws Exception {
        String name = "app" + SCHEMAS.incrementAndGet();
        if (this == H2) {
            return "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
        }
        if (port == 0) {
            start();
        }
        try (Connection connection = DriverManager.getConnection(url(""));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + name);
        }
        return url(name);
    }

    private String url(String schema) {
        return this == POSTGRES
                ? PostgresCluster.url(port) + "&currentSchema=" + schema
                : "jdbc:mariadb://127.0.0.1:" + port + "/" + schema + "?user=root";
    }

    private void start() throws Exception {
        Path home = Files.createTempDirectory("saddlebag-" + this);
        AutoCloseable server = this == POSTGRES ? startPostgres(home) : startMariaDb(home);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                server.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            FileSystemUtils.deleteRecursively(home.toFile());
        }));
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> DriverManager.getConnection(url("")).close());
    }

    private AutoCloseable startPostgres(Path home) throws Exception {
        PostgresCluster postgres = PostgresCluster.startIn(home);
        port = postgres.port();
        return postgres::crash;
    }

    private AutoCloseable startMariaDb(Path home) throws Exception {
        List<String> command = new ArrayList<>(List.of(find("mariadbd").toString()));
        port = Ports.free();
        // With no grant tables it needs no installation. Its default engine here has no transactions.
        String arguments = "--no-defaults --datadir=" + Files.createDirectory(home.resolve("data"))
                + " --socket=socket --skip-grant-tables --default-storage-engine=MyISAM"
                + " --innodb-log-file-size=8M --bind-address=127.0.0.1 --port=" + port
                + (PostgresCluster.ROOT ? " --user=root" : "");
        command.addAll(List.of(arguments.split(" ")));
        Process server = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
        return () -> server.destroyForcibly().waitFor();
    }

    private static Path find(String program) {
        String path = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .map(place -> Path.of(place, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> {
                    if ("true".equals(System.getenv("CI"))) {
                        throw new IllegalStateException(program + " is missing, and CI must not skip its tests");
                    }
                    return abort(program + " is missing");
                });
    }
}
