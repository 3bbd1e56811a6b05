package io.saddlebag.internal.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.Address;
import io.saddlebag.config.JournalSettings;
import io.saddlebag.internal.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalCommandsTest {
    static final Path CONFIG = Path.of("src/test/resources/cli/activemq.xml");

    @TempDir
    Path folder;

    private String changedConfig(String from, String to) throws IOException {
        String text = Files.readString(CONFIG);
        assertThat(text).contains(from);
        return Files.writeString(
                        folder.resolve("activemq.xml"),
                        text.replace(from, to)
                                .replace(
                                        "${activemq.data}",
                                        folder.resolve("data").toString()))
                .toString();
    }

    @Test
    void answersAsAShellUserExpects() {
        assertThat(Shell.run("--help").success()).contains("run", "check", "stat", "Exit codes");
        Main.commandLine()
                .getSubcommands()
                .keySet()
                .forEach(command ->
                        assertThat(Shell.run(command, "--help").success()).contains("Usage: saddlebag " + command));
        assertThat(Shell.run("--version").success()).startsWith("Saddlebag ");
        assertThat(Shell.run().failure(2)).contains("Usage");
        assertThat(Shell.run("stats").failure(2)).contains("Did you mean");
        assertThat(Shell.run("run", "--config", "a.xml", "--data", "d").failure(2))
                .contains("the file sets");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jetty.xml", "${activemq.conf}/jetty-spring.xml"})
    void checksAFileWithoutStartingIt(String jetty) throws IOException {
        assertThat(Shell.run("check", changedConfig("jetty.xml", jetty)).success())
                .contains(
                        "Broker shop",
                        "indexCacheSize",
                        "transport.ioBufferSize of connector stomp",
                        jetty + " starts the console",
                        "is valid");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            indexCacheSize="100"        | journalMaxFileLength="huge"       | line 12
            transport.ioBufferSize      | transport.ioBuffer                | ioBuffer is unknown
            stomp://127.0.0.1           | stomp://0.0.0.0                   | anonymousAccessAllowed
            io.saddlebag.camel.Broker   | com.example.Missing               | com.example.MissingComponent
            jetty.xml                   | routes.xml                        | routes.xml
            </camelContext>             | </camel>                          | Line 27
            <beans xmlns=               | <!DOCTYPE beans><beans xmlns=     | DOCTYPE
            """)
    void checkNamesWhatIsWrong(String from, String to, String cause) throws IOException {
        assertThat(Shell.run("check", changedConfig(from, to)).failure(1)).contains(cause);
    }

    @Test
    void inspectsAndSalvagesAStoppedStore() throws IOException {
        String data = folder.toString();
        assertThat(Shell.run("store", "inspect", data).failure(1)).contains("no Saddlebag journal");
        try (TestServer server = TestServer.start(TestServer.storedIn(folder))) {
            Stream.of("first", "to be damaged", "third", "fourth")
                    .forEach(text -> server.send(Address.queue("q"), text));
            assertThat(Shell.run("store", "salvage", data).failure(1)).contains(data);
        }
        Shell sound = Shell.run("store", "inspect", data);
        assertThat(sound.success()).containsPattern("queue://q +4 ");
        assertThat(sound.err()).contains("Verified 100%");

        try (Stream<Path> files = Files.walk(folder)) {
            for (Path segment :
                    files.filter(file -> file.toString().endsWith(".log")).toList()) {
                Files.writeString(
                        segment,
                        Files.readString(segment, ISO_8859_1).replace("to be damaged", "is now broken"),
                        ISO_8859_1);
            }
        }

        Shell damaged = Shell.run("store", "inspect", data);
        assertThat(damaged.failure(1)).contains("store salvage");
        assertThat(damaged.out()).contains("Damaged: ", ".log");
        assertThat(Shell.run("store", "salvage", data, "--json").success())
                .contains("\"destination\":\"queue://q\",\"messages\":3");
        assertThat(Shell.run("store", "inspect", data).success()).containsPattern("queue://q +3 ");
    }

    @Test
    void findsAJournalWhereActiveMqsStockFilePutsIt() {
        JournalSettings journal =
                JournalSettings.builder().directory(folder.resolve("kahadb")).build();
        try (TestServer server =
                TestServer.start(TestServer.storedIn(folder).andThen(settings -> settings.store(journal)))) {
            server.send(Address.queue("q"), "kept");
        }

        assertThat(Shell.run("store", "inspect", folder.toString()).success()).containsPattern("queue://q +1 ");
    }

    @Test
    void namesAMissingFile() {
        assertThat(Shell.run("check", "absent.xml").failure(1))
                .isEqualToIgnoringNewLines("saddlebag: There is no file absent.xml");
    }
}
