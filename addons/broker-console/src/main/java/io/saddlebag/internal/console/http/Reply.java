package io.saddlebag.internal.console.http;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** A response. Its content is written straight to the client, so a large one needs no buffer. */
public record Reply(int status, Map<String, String> headers, Content content) {
    public static final String JSON = "application/json";

    /** Writes a response's body. */
    @FunctionalInterface
    public interface Content extends AutoCloseable {
        void writeTo(OutputStream out) throws IOException;

        /** Called whether or not it was written. */
        @Override
        default void close() {}
    }

    public static Reply of(int status, String contentType, Content content) {
        return new Reply(status, Map.of("Content-Type", contentType), content);
    }

    public static Reply json(int status, Fields fields) {
        return of(status, JSON, out -> Json.write(fields, out));
    }

    public static Reply redirect(String location) {
        return new Reply(302, Map.of("Location", location), out -> {});
    }

    public Reply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, content);
    }
}
