package io.saddlebag.internal.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/** Stands between clients and a test's own listener, on loopback, so that the test can break the line. */
public final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Line> lines = new CopyOnWriteArrayList<>();

    private record Line(Socket client, Socket broker, AtomicBoolean deaf, AtomicBoolean halfOpen) {}

    public Relay(IntSupplier brokerPort) throws IOException {
        daemon(() -> {
            while (!door.isClosed()) {
                try {
                    connect(door.accept(), brokerPort);
                } catch (IOException e) {
                    // The relay has closed.
                }
            }
        });
    }

    private void connect(Socket client, IntSupplier brokerPort) throws IOException {
        try {
            Line line = new Line(
                    client,
                    new Socket(InetAddress.getLoopbackAddress(), brokerPort.getAsInt()),
                    new AtomicBoolean(),
                    new AtomicBoolean());
            line.client.setTcpNoDelay(true);
            line.broker.setTcpNoDelay(true);
            lines.add(line);
            daemon(() -> copy(line, line.client, line.broker));
            daemon(() -> copy(line, line.broker, line.client));
        } catch (IOException | RuntimeException brokerIsDown) {
            client.close();
        }
    }

    private static void copy(Line line, Socket from, Socket to) {
        byte[] buffer = new byte[8192];
        try {
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                if (!(line.deaf.get() && to.equals(line.client))) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
        } catch (IOException e) {
            // The line was cut.
        }
        if (!line.halfOpen.get()) {
            shut(to);
        }
    }

    private static void daemon(Runnable task) {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        thread.start();
    }

    private static void shut(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return door.getLocalPort();
    }

    /** The clients that are connected now hear no more from the broker. */
    public void loseReplies() {
        lines.forEach(line -> line.deaf.set(true));
    }

    /** Both ends see their connections drop. */
    public void cut() {
        for (Line line : lines) {
            shut(line.client);
            shut(line.broker);
        }
    }

    /** The clients see their connections drop, and the broker sees nothing. */
    public void cutClientsOnly() {
        for (Line line : lines) {
            line.halfOpen.set(true);
            shut(line.client);
        }
    }

    @Override
    public void close() throws IOException {
        door.close();
        cut();
    }
}
