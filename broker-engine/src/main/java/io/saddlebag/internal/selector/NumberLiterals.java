package io.saddlebag.internal.selector;

import java.util.Locale;
import java.util.regex.Pattern;

/** Reads numbers in Java's literal syntax. Every whole number is a long. */
final class NumberLiterals {
    private static final Pattern SEPARATOR = Pattern.compile("(?<=\\d)_++(?=\\d)");
    private static final Pattern HEX_SEPARATOR = Pattern.compile("(?<=\\p{XDigit})_++(?=\\p{XDigit})");
    private static final Pattern WHOLE = Pattern.compile("(0x\\p{XDigit}++|0b[01]++|\\d++)l?");

    private NumberLiterals() {}

    /**
     * Reads a literal together with its sign, without which the least long could not be written.
     *
     * @throws NumberFormatException if it is malformed or out of range
     */
    static Number parse(String literal, boolean negative) {
        String lower = literal.toLowerCase(Locale.ROOT);
        String text = (lower.startsWith("0x") ? HEX_SEPARATOR : SEPARATOR)
                .matcher(lower)
                .replaceAll("");
        if (WHOLE.matcher(text).matches()) {
            return whole(text.replace("l", ""), negative);
        }
        String signed = negative ? "-" + text : text;
        Number value = text.endsWith("f") ? (Number) Float.valueOf(signed) : (Number) Double.valueOf(signed);
        if (Double.isInfinite(value.doubleValue())) {
            throw new NumberFormatException(literal);
        }
        return value;
    }

    private static long whole(String digits, boolean negative) {
        if (!digits.startsWith("0")) {
            return Long.parseLong(negative ? "-" + digits : digits);
        }
        int radix = digits.startsWith("0x") ? 16 : digits.startsWith("0b") ? 2 : 8;
        long bits = Long.parseUnsignedLong(radix == 8 ? digits : digits.substring(2), radix);
        return negative ? -bits : bits;
    }
}
