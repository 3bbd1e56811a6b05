package io.saddlebag.internal.server.stomp;

import io.netty.handler.codec.stomp.StompCommand;
import io.saddlebag.internal.server.net.Fault;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole frame from a client. Of a repeated header, the first counts. */
@SuppressWarnings("ArrayRecordComponent") // The body passes to the engine uncopied.
record Frame(StompCommand command, Map<String, String> headers, byte[] body) {
    @Nullable
    String header(String name) {
        return headers.get(name);
    }

    String required(String name) {
        String value = headers.get(name);
        if (value == null) {
            throw Fault.malformed(command + " needs a " + name + " header");
        }
        return value;
    }

    boolean flag(String name) {
        String value = headers.getOrDefault(name, "false").strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw wrong(name, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    long number(String name, long fallback, long min, long max) {
        String value = headers.get(name);
        if (value == null) {
            return fallback;
        }
        try {
            long number = Long.parseLong(value.strip());
            if (number >= min && number <= max) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, with the range.
        }
        throw wrong(name, "a whole number from " + min + " to " + max);
    }

    Fault wrong(String name, String allowed) {
        return Fault.malformed("The header " + name + " is '" + headers.get(name) + "'; it must be " + allowed);
    }

    Frame unescaped(Version version) {
        Map<String, String> plain = new LinkedHashMap<>();
        headers.forEach((name, value) -> plain.putIfAbsent(version.unescape(name), version.unescape(value)));
        return new Frame(command, plain, body);
    }
}
