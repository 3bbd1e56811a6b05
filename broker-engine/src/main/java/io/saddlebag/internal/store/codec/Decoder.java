package io.saddlebag.internal.store.codec;

import io.saddlebag.admin.BrokerException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads what an {@link Encoder} wrote. Malformed input gives a {@code STORE_CORRUPT} {@link BrokerException}, and never
 * makes it allocate more than the input's size. Not thread-safe.
 */
public final class Decoder {

    /** The names that were read lately, by hash. Threads may overwrite each other's, which costs only a copy. */
    private static final @Nullable String[] NAMES = new String[512];

    private byte[] bytes;
    private int end;
    private int at;

    /** The shape of the field whose tag was read last. */
    private int shape;

    public Decoder(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public Decoder(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
    }

    /** Starts on other bytes, so that a reader of many small records needs only one decoder. */
    public void reset(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
    }

    public static BrokerException malformed(String what) {
        return new BrokerException(BrokerException.Reason.STORE_CORRUPT, "Stored data is corrupt: " + what);
    }

    public static int int32At(byte[] bytes, int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xFF) << 16 | (bytes[at + 2] & 0xFF) << 8 | (bytes[at + 3] & 0xFF);
    }

    public static long int64At(byte[] bytes, int at) {
        return (long) int32At(bytes, at) << 32 | Integer.toUnsignedLong(int32At(bytes, at + Integer.BYTES));
    }

    public boolean hasMore() {
        return at < end;
    }

    public int position() {
        return at;
    }

    public int int8() {
        return bytes[take(1)] & 0xFF;
    }

    public int int32() {
        return int32At(bytes, take(Integer.BYTES));
    }

    public long int64() {
        return int64At(bytes, take(Long.BYTES));
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = int8();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw malformed("a number is too long");
    }

    /** Reads what {@link Encoder#differences} wrote, given the first value. */
    public void differences(long[] values, int count) {
        long value = values[0];
        for (int i = 1; i < count; ) {
            long number = number();
            long difference = (number >>> 1) ^ -(number & 1);
            int until = i + int8();
            if (until > count) {
                throw malformed("a list has too many items");
            }
            while (i < until) {
                value += difference;
                values[i++] = value;
            }
        }
    }

    /** A number of items that follow, each of at least one byte. */
    public int count() {
        long count = number();
        if (count < 0 || count > end - at) {
            throw malformed("a list runs past the end");
        }
        return (int) count;
    }

    public byte[] raw(long length) {
        int from = take(length);
        return Arrays.copyOfRange(bytes, from, at);
    }

    /** A decoder of the next so many bytes, which this one skips. */
    public Decoder part(int length) {
        int from = take(length);
        return new Decoder(bytes, from, at);
    }

    public byte[] rest() {
        return raw(end - at);
    }

    public String text() {
        long header = number();
        int from = take(header >>> 1);
        if ((header & 1) == 0) {
            return new String(bytes, from, at - from, StandardCharsets.UTF_8);
        }
        char[] chars = new char[(at - from) / 2];
        for (int i = 0; i < chars.length; i++) {
            chars[i] = (char) (bytes[from + 2 * i] << 8 | (bytes[from + 2 * i + 1] & 0xFF));
        }
        return new String(chars);
    }

    /** Reads a text that is likely to come again, as a property's name does, and shares it if it has. */
    public String name() {
        int header = at < end ? bytes[at] : -1;
        int from = at + 1;
        int length = header >> 1;
        if (header < 0 || (header & 1) != 0 || length > end - from) {
            return text();
        }
        // Names that are alike mostly differ near their ends.
        int hash =
                length == 0 ? 0 : ((length * 31 + bytes[from]) * 31 + bytes[at + length]) * 31 + bytes[at + length - 1];
        int slot = hash & (NAMES.length - 1);
        String known = NAMES[slot];
        if (known != null && known.length() == length && isNext(known, from)) {
            at = from + length;
            return known;
        }
        String read = text();
        NAMES[slot] = read;
        return read;
    }

    private boolean isNext(String text, int from) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != bytes[from + i]) {
                return false;
            }
        }
        return true;
    }

    /** Reads what {@link Encoder#names} wrote. */
    public Map<String, String> names() {
        @SuppressWarnings("unchecked") // Java has no other way to make a generic array.
        Map.Entry<String, String>[] entries = (Map.Entry<String, String>[]) new Map.Entry<?, ?>[count()];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = Map.entry(name(), name());
        }
        try {
            return Map.ofEntries(entries);
        } catch (IllegalArgumentException e) {
            throw malformed("a name comes twice");
        }
    }

    /** Reads a tag and returns its field. One of the other {@code ...Field} methods must follow. */
    public int nextField() {
        long tag = number();
        if (tag < 0 || tag > Integer.MAX_VALUE) {
            throw malformed("a tag is out of range");
        }
        shape = (int) tag & 3;
        return (int) tag >>> 2;
    }

    public long numberField() {
        expect(Encoder.NUMBER);
        return number();
    }

    public String textField() {
        expect(Encoder.TEXT);
        return text();
    }

    public Decoder blockField() {
        expect(Encoder.BLOCK);
        return part(int32());
    }

    public void skipField() {
        switch (shape) {
            case Encoder.NUMBER -> number();
            case Encoder.TEXT -> take(number() >>> 1);
            case Encoder.BLOCK -> take(int32());
            default -> throw malformed("a field has no known shape");
        }
    }

    private void expect(int wanted) {
        if (shape != wanted) {
            throw malformed("a field has the wrong shape");
        }
    }

    private int take(long length) {
        if (length < 0 || length > end - at) {
            throw malformed("a field runs past the end");
        }
        int from = at;
        at += (int) length;
        return from;
    }
}
