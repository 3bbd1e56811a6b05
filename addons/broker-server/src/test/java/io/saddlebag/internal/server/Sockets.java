package io.saddlebag.internal.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Closes what a test has opened, last first. */
public final class Sockets implements AfterEachCallback {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @CanIgnoreReturnValue
    public <T extends AutoCloseable> T add(T resource) {
        opened.push(resource);
        return resource;
    }

    /** To the server's {@code stomp} connector, not yet logged in. */
    public StompSocket stomp(TestServer server) throws IOException {
        return add(new StompSocket(server.port("stomp")));
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }
}
