package io.saddlebag.internal.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.saddlebag.internal.server.Programs;
import io.saddlebag.internal.server.StompSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar as its users do. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM")
class ServerJarIT {
    @TempDir
    Path home;

    private Process server;

    private String[] command(String... arguments) {
        return Stream.concat(
                        Stream.of(
                                Programs.jdkTool("java"),
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Duser.home=" + home,
                                "-jar",
                                "target/saddlebag-server.jar"),
                        Stream.of(arguments))
                .toArray(String[]::new);
    }

    private void start(String... arguments) throws IOException {
        server = new ProcessBuilder(command(arguments))
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
        await().atMost(Duration.ofSeconds(100)).until(() -> !server.isAlive() || log().contains("is ready"));
        assertThat(log()).contains("is ready");
    }

    private String log() throws IOException {
        return Files.readString(home.resolve("log"));
    }

    private int port(String scheme) throws IOException {
        Matcher found = Pattern.compile(scheme + "://[\\w.]+:(\\d+)").matcher(log());
        assertThat(found.find()).as(log()).isTrue();
        return Integer.parseInt(found.group(1));
    }

    private void terminate() throws Exception {
        server.destroy();
        assertThat(server.waitFor()).isEqualTo(143);
        assertThat(log()).contains("Saddlebag has stopped").doesNotContain("Exception");
        assertThat(home.resolve(".saddlebag")).isEmptyDirectory();
    }

    @AfterEach
    void kill() throws InterruptedException {
        server.destroyForcibly().waitFor();
    }

    @Test
    void runsAFilesBrokerRoutesAndConsoleAndKeepsItsMessagesThroughSigterm() throws Exception {
        start("run", "--config", LocalCommandsTest.CONFIG.toString(), "--console-port", "0", "-Dactivemq.data=" + home);
        try (StompSocket client = new StompSocket(port("stomp")).connect()) {
            client.send("orders", "a book", "persistent:true");
            client.subscribe("invoices", "ack:client");
            assertThat(client.message().body()).isEqualTo("invoice for a book");
        }
        assertThat(log()).contains("Apache Camel 4.");
        terminate();

        start("run", "--data", home.toString(), "--connector", "tcp://127.0.0.1:0", "--console-port", "0");
        assertThat(Programs.run(command("receive", "invoices", "--url", "http://localhost:" + port("http"))))
                .contains("invoice for a book");
        terminate();
    }
}
