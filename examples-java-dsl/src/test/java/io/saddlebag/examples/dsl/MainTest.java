package io.saddlebag.examples.dsl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import io.saddlebag.config.Address;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The walk-through as it is shipped: its own JVM, Camel's timer, real time and real files. */
class MainTest {
    private static final String PERSISTENT = "EXPIRE.10S.PERSIST";

    @TempDir
    Path directory;

    @Test
    void itStopsCleanlyAndASecondRunShowsWhatSurvived() throws Exception {
        try (ExampleProcess first = new ExampleProcess(directory, "-DexpireMessagesPeriod=0")) {
            first.awaitOutput("10S.PERSIST +[1-9]");
            assertThat(first.stop()).contains("Stopped.").doesNotContain("WARN ", "ERROR ", "Exception");
        }
        long survivors = survivors();
        assertThat(survivors).isPositive();

        try (ExampleProcess second = new ExampleProcess(directory, "-DexpireMessagesPeriod=0")) {
            String pending = second.awaitOutput("10S.PERSIST +(\\d+) ").group(1);
            assertThat(Long.parseLong(pending)).isGreaterThanOrEqualTo(survivors);
        }
    }

    @Test
    void theConsoleMovesToAFreePortAndSaysSo() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ExampleProcess example = new ExampleProcess(directory, "-DconsolePort=" + taken.getLocalPort())) {
            URI console =
                    URI.create(example.awaitOutput("The console is at (\\S+)").group(1));
            example.awaitOutput("WARN.*" + taken.getLocalPort());

            assertThat(console.getPort()).isNotEqualTo(taken.getLocalPort());
            try (InputStream page = console.toURL().openStream()) {
                assertThat(page).asString(UTF_8).contains("Saddlebag");
            }
        }
    }

    /** Opens the files that a run left. Only the persistent queue may have messages, and their number is returned. */
    private long survivors() {
        try (Broker broker = Broker.builder()
                .name("walk-through")
                .dataDirectory(directory.resolve("saddlebag-data/walk-through"))
                .configure(settings -> settings.expireMessagesPeriod(Duration.ZERO))
                .start()) {
            assertThat(broker.admin().destinations())
                    .noneMatch(queue -> queue.address().name().contains("NONPERSIST")
                            && queue.counters().queueSize() > 0);
            return broker.admin()
                    .destination(Address.queue(PERSISTENT))
                    .orElseThrow()
                    .counters()
                    .queueSize();
        }
    }
}
