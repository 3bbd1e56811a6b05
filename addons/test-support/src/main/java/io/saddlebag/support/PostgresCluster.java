package io.saddlebag.support;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.opentest4j.TestAbortedException;
import org.postgresql.ds.PGSimpleDataSource;

/** A throw-away PostgreSQL cluster on a free loopback port, with its default durability. */
public final class PostgresCluster {
    private static final String USER = "postgres";

    /** PostgreSQL refuses to run as root. */
    public static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final Path binaries;
    private final Path directory;
    private final int port;

    private PostgresCluster(Path binaries, Path directory, int port) {
        this.binaries = binaries;
        this.directory = directory;
        this.port = port;
    }

    /** Makes and starts a cluster in an empty directory. Without PostgreSQL the test is skipped, except in CI. */
    public static PostgresCluster startIn(Path directory) throws IOException {
        PostgresCluster postgres = new PostgresCluster(binaries(), directory, Ports.free());
        if (ROOT) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER));
        }
        postgres.run("initdb", "-D", "data", "-U", USER, "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8");
        Files.writeString(
                directory.resolve("data/postgresql.conf"),
                "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nport = " + postgres.port
                        + "\nmax_prepared_transactions = 32\n",
                StandardOpenOption.APPEND);
        postgres.start();
        return postgres;
    }

    public static DataSource dataSource(String url) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        return source;
    }

    public String url() {
        return url(port);
    }

    public String log() throws IOException {
        return Files.readString(directory.resolve("server.log"));
    }

    public int port() {
        return port;
    }

    public static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable&user=" + USER;
    }

    public void start() throws IOException {
        run("pg_ctl", "-D", "data", "-l", "server.log", "-w", "start");
    }

    /** Writes out the new cluster's files, so that they do not reach the disk during a measurement. */
    public void sync() throws IOException {
        run("initdb", "-D", "data", "--sync-only");
    }

    /** Stops without a checkpoint or a word to its clients, so that the next start is a crash recovery. */
    public void crash() throws IOException {
        if (Files.exists(directory.resolve("data/postmaster.pid"))) {
            run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
        }
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", USER, "--") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command + " failed:\n" + output);
        }
    }

    private static Path binaries() throws IOException {
        List<Path> places = new ArrayList<>();
        Path debian = Path.of("/usr/lib/postgresql");
        if (Files.isDirectory(debian)) {
            try (Stream<Path> versions = Files.list(debian)) {
                versions.sorted().forEach(version -> places.add(version.resolve("bin")));
            }
        }
        for (String entry : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            places.add(Path.of(entry));
        }
        return places.stream()
                .filter(place -> Files.isExecutable(place.resolve("initdb")))
                .findFirst()
                .orElseGet(PostgresCluster::missing);
    }

    private static Path missing() {
        String message = "PostgreSQL's initdb is neither under /usr/lib/postgresql nor on the PATH";
        if ("true".equals(System.getenv("CI"))) {
            throw new IllegalStateException(message + ", and CI must not skip its tests");
        }
        System.err.println(message + ", so what needs it is skipped.");
        throw new TestAbortedException(message);
    }
}
