package io.saddlebag.internal.console.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    @Test
    void aClientThatFallsSilentIsCutOff() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try (Threads threads = new Threads(Duration.ofMillis(50))) {
            server.setExecutor(threads);
            server.start();
            try (Socket socket = new Socket(
                    server.getAddress().getAddress(), server.getAddress().getPort())) {
                socket.setSoTimeout(20_000);
                socket.getOutputStream().write("GET / HT".getBytes(StandardCharsets.UTF_8));

                assertThat(socket.getInputStream().read()).isEqualTo(-1);
            }
        } finally {
            server.stop(0);
        }
    }
}
