package io.saddlebag.support;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports for servers that must be told theirs in advance. */
public final class Ports {
    // Below the range from which systems serve port 0 and outgoing connections, so neither takes one meanwhile.
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;

    /** Each JVM starts somewhere else, since several run tests at once. */
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    public static int free() throws IOException {
        for (int tries = 1; ; tries++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                if (tries == COUNT) {
                    throw taken;
                }
            }
        }
    }
}
