package io.saddlebag.internal.server.stomp;

import io.saddlebag.internal.server.net.Fault;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions differ in how a header escapes its special characters. */
enum Version {
    V1_2("1.2", "\\:\n\r"),
    V1_1("1.1", "\\:\n"),
    V1_0("1.0", "");

    private static final String ESCAPE_LETTERS = "\\cnr";

    final String number;
    private final String escaped;

    Version(String number, String escaped) {
        this.number = number;
        this.escaped = escaped;
    }

    /** The newest version in an {@code accept-version} header. */
    static Optional<Version> agree(@Nullable String accepted) {
        List<String> numbers =
                accepted == null ? List.of("1.0") : List.of(accepted.strip().split("\\s*,\\s*", -1));
        return Stream.of(values())
                .filter(version -> numbers.contains(version.number))
                .findFirst();
    }

    String unescape(String text) {
        if (this == V1_0 || text.indexOf('\\') < 0) {
            return text;
        }
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '\\') {
                int which = ++i < text.length() ? ESCAPE_LETTERS.indexOf(text.charAt(i)) : -1;
                if (which < 0 || which >= escaped.length()) {
                    throw Fault.malformed("A header has an undefined escape sequence; write a backslash as two");
                }
                next = escaped.charAt(which);
            }
            plain.append(next);
        }
        return plain.toString();
    }
}
