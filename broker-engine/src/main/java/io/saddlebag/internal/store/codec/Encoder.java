package io.saddlebag.internal.store.codec;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/**
 * A growing array of bytes, written in the stored formats' primitives. Not thread-safe.
 *
 * <p>A tagged field starts with {@code field << 2 | shape}. The shape tells a reader how to skip a field that it does
 * not know.
 */
public final class Encoder {
    static final int NUMBER = 0;
    static final int TEXT = 1;
    static final int BLOCK = 2;

    private static final int MAX_NUMBER_BYTES = 10;
    private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

    /** The longest text whose length fits one byte. */
    private static final int SHORT_TEXT = 63;

    private byte[] bytes;
    private int size;

    public Encoder(int capacity) {
        bytes = new byte[capacity];
    }

    /** The backing array, whose first {@link #size()} bytes are in use. A write may replace it. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Leaves room to be filled in later, and returns where it starts. */
    public int skip(int length) {
        ensure(length);
        size += length;
        return size - length;
    }

    public void int8(int value) {
        ensure(1);
        bytes[size++] = (byte) value;
    }

    public void int32(int value) {
        int32At(skip(Integer.BYTES), value);
    }

    public void int32At(int at, int value) {
        int32At(bytes, at, value);
    }

    public static void int32At(byte[] bytes, int at, int value) {
        bytes[at] = (byte) (value >>> 24);
        bytes[at + 1] = (byte) (value >>> 16);
        bytes[at + 2] = (byte) (value >>> 8);
        bytes[at + 3] = (byte) value;
    }

    public void int64(long value) {
        int32((int) (value >>> 32));
        int32((int) value);
    }

    /** Seven bits to a byte, lowest first. A negative number takes ten bytes. */
    public void number(long value) {
        ensure(MAX_NUMBER_BYTES);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
    }

    /**
     * The steps from each of so many values to the next: a difference, with its sign in the lowest bit, and a byte for how
     * many times in a row it comes. Overflow wraps around.
     */
    public void differences(long[] values, int count) {
        for (int i = 1; i < count; ) {
            long difference = values[i] - values[i - 1];
            int first = i;
            while (i < count && i - first < 0xFF && values[i] - values[i - 1] == difference) {
                i++;
            }
            number((difference << 1) ^ (difference >> 63));
            int8(i - first);
        }
    }

    public void raw(byte[] source) {
        raw(source, 0, source.length);
    }

    public void raw(byte[] source, int from, int length) {
        int at = skip(length);
        System.arraycopy(source, from, bytes, at, length);
    }

    /** UTF-8, unless the text has a lone surrogate, which only UTF-16 can carry. */
    public void text(String text) {
        if (text.length() <= SHORT_TEXT && shortAscii(text)) {
            return;
        }
        if (!hasLoneSurrogate(text)) {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            number((long) utf8.length << 1);
            raw(utf8);
            return;
        }
        number((long) text.length() << 2 | 1);
        for (int i = 0; i < text.length(); i++) {
            int8(text.charAt(i) >>> 8);
            int8(text.charAt(i));
        }
    }

    /** A count, and then each key with its value. */
    public void names(Map<String, String> names) {
        number(names.size());
        for (Map.Entry<String, String> entry : names.entrySet()) {
            text(entry.getKey());
            text(entry.getValue());
        }
    }

    /** Writes nothing for zero, which is what an absent number means. */
    public void numberField(int field, long value) {
        if (value != 0) {
            number((long) field << 2 | NUMBER);
            number(value);
        }
    }

    public void textField(int field, String text) {
        number((long) field << 2 | TEXT);
        text(text);
    }

    /** Starts a field of any content, and returns what {@link #endBlock} needs. */
    public int beginBlock(int field) {
        number((long) field << 2 | BLOCK);
        return skip(Integer.BYTES);
    }

    public void endBlock(int begun) {
        int32At(begun, size - begun - Integer.BYTES);
    }

    public void bytesField(int field, byte[] content) {
        int block = beginBlock(field);
        raw(content);
        endBlock(block);
    }

    private boolean shortAscii(String text) {
        int length = text.length();
        ensure(length + 1);
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                return false;
            }
            bytes[size + 1 + i] = (byte) c;
        }
        bytes[size] = (byte) (length << 1);
        size += length + 1;
        return true;
    }

    private static boolean hasLoneSurrogate(String text) {
        int last = text.length() - 1;
        for (int i = 0; i <= last; i++) {
            char c = text.charAt(i);
            if (Character.isSurrogate(c)) {
                boolean paired = Character.isHighSurrogate(c)
                        ? i < last && Character.isLowSurrogate(text.charAt(i + 1))
                        : i > 0 && Character.isHighSurrogate(text.charAt(i - 1));
                if (!paired) {
                    return true;
                }
            }
        }
        return false;
    }

    private void ensure(int more) {
        if (more > bytes.length - size) {
            long needed = (long) size + more;
            if (needed > MAX_ARRAY) {
                throw new IllegalArgumentException("A stored message must be smaller than 2 GiB");
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_ARRAY, Math.max(needed + 64, 2L * bytes.length)));
        }
    }
}
