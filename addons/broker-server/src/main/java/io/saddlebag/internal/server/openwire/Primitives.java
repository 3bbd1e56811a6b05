package io.saddlebag.internal.server.openwire;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.util.ByteArrayInputStream;
import org.apache.activemq.util.ByteArrayOutputStream;
import org.apache.activemq.util.ByteSequence;
import org.apache.activemq.util.MarshallingSupport;
import org.jspecify.annotations.Nullable;

/** Reads the typed values of properties, maps and streams, within limits. Scalars are left to the library. */
final class Primitives {
    static final int MAX_DEPTH = 32;
    static final int MAX_VALUES = 1_000_000;

    private final DataInputStream in;
    private int values;

    private Primitives(ByteSequence bytes) {
        in = new DataInputStream(new ByteArrayInputStream(bytes));
    }

    /** Values may be maps and lists, which ActiveMQ allows beyond JMS. */
    static Map<String, @Nullable Object> readMap(ByteSequence bytes) throws IOException {
        return new Primitives(bytes).map(0);
    }

    static List<@Nullable Object> readStream(ByteSequence bytes) throws IOException {
        Primitives reader = new Primitives(bytes);
        List<@Nullable Object> stream = new ArrayList<>();
        while (reader.in.available() > 0) {
            Object value = reader.value(0);
            if (isNested(value)) {
                throw new IOException("a stream holds a map or a list");
            }
            stream.add(value);
        }
        return stream;
    }

    static boolean isNested(@Nullable Object value) {
        return value instanceof Map || value instanceof List;
    }

    static ByteSequence writeMap(Map<String, @Nullable Object> map) throws IOException {
        var bytes = new ByteArrayOutputStream(128);
        MarshallingSupport.marshalPrimitiveMap(map, new DataOutputStream(bytes));
        return bytes.toByteSequence();
    }

    static ByteSequence writeStream(List<@Nullable Object> stream) throws IOException {
        var bytes = new ByteArrayOutputStream(128);
        DataOutputStream out = new DataOutputStream(bytes);
        for (Object value : stream) {
            MarshallingSupport.marshalPrimitive(out, value);
        }
        return bytes.toByteSequence();
    }

    private Map<String, @Nullable Object> map(int depth) throws IOException {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            map.put(in.readUTF(), value(depth));
        }
        return map;
    }

    private List<@Nullable Object> list(int depth) throws IOException {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(value(depth));
        }
        return list;
    }

    private @Nullable Object value(int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("maps and lists nest more than " + MAX_DEPTH + " deep");
        }
        if (++values > MAX_VALUES) {
            throw new IOException("it has more than " + MAX_VALUES + " values");
        }
        in.mark(1);
        return switch (in.readByte()) {
            case MarshallingSupport.MAP_TYPE -> map(depth + 1);
            case MarshallingSupport.LIST_TYPE -> list(depth + 1);
            case MarshallingSupport.STRING_TYPE -> in.readUTF();
            case MarshallingSupport.BIG_STRING_TYPE -> MarshallingSupport.readUTF8(in);
            default -> {
                in.reset();
                yield MarshallingSupport.unmarshalPrimitive(in);
            }
        };
    }
}
