package io.saddlebag.internal.url;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;

/** Splits a URL's options. It is more lenient than {@link java.net.URI}, so that paths work as they are pasted. */
final class Query {
    private Query() {}

    /** Adds each option under the prefix. No error shows a value, which may be part of a password. */
    static void read(String query, String prefix, Map<String, String> options) {
        String previous = "";
        for (String part : query.replace("&amp;", "&").split("&", -1)) {
            if (part.isBlank()) {
                continue;
            }
            int equals = part.indexOf('=');
            if (equals < 0) {
                String which = previous.isEmpty() ? "The first option" : "The option after " + previous;
                throw new IllegalArgumentException(
                        which + " is not of the form name=value. Write an & inside a value as %26");
            }
            previous = prefix.concat(part.substring(0, equals).strip());
            String value = decode(part.substring(equals + 1));
            String earlier = options.put(previous, value);
            if (earlier != null && !earlier.equals(value)) {
                throw new IllegalArgumentException(previous + " is given twice, with different values");
            }
        }
    }

    /** Decodes percent escapes if they all make printable UTF-8. Otherwise the text was never encoded, and stays. */
    static String decode(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] in = text.getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int i = 0;
        while (i < in.length) {
            if (in[i] != '%') {
                out.write(in[i++]);
            } else if (i + 2 < in.length && HexFormat.isHexDigit(in[i + 1]) && HexFormat.isHexDigit(in[i + 2])) {
                out.write(HexFormat.fromHexDigit(in[i + 1]) * 16 + HexFormat.fromHexDigit(in[i + 2]));
                i += 3;
            } else {
                return text;
            }
        }
        String decoded = out.toString(StandardCharsets.UTF_8);
        return decoded.chars().anyMatch(c -> c == 0xFFFD || Character.isISOControl(c)) ? text : decoded;
    }
}
