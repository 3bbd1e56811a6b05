package io.saddlebag.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import io.saddlebag.config.ConsoleSettings;
import io.saddlebag.console.BrokerConsole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ListeningTest {
    private static final String LISTEN = "0A";
    private static final String LOOPBACK = "0100007F";

    @Test
    void nothingListensUntilAskedAndThenOnlyOnLoopback(@TempDir Path directory) throws IOException {
        List<String> before = listeningAddresses();

        try (Broker broker =
                Broker.builder().name("quiet").dataDirectory(directory).start()) {
            assertThat(listeningAddresses()).isSubsetOf(before);

            try (BrokerConsole console = BrokerConsole.start(
                    broker, ConsoleSettings.builder().port(0).build())) {
                assertThat(listeningAddresses())
                        .filteredOn(address -> !before.contains(address))
                        .singleElement()
                        .asString()
                        .endsWith(String.format(
                                "%s:%04X", LOOPBACK, console.address().getPort()));
            }
            assertThat(listeningAddresses()).isSubsetOf(before);
        }
    }

    /** Those of this process, as the kernel writes them. */
    private static List<String> listeningAddresses() throws IOException {
        Set<String> open = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closed) {
                    // Closed since it was listed.
                }
            }
        }
        List<String> sockets = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"))) {
            sockets.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
        }
        return sockets.stream()
                .map(line -> line.strip().split(" +", -1))
                .filter(fields -> fields[3].equals(LISTEN) && open.contains("socket:[" + fields[9] + "]"))
                .map(fields -> fields[1])
                .toList();
    }
}
