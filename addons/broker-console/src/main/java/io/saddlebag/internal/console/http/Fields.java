package io.saddlebag.internal.console.http;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A JSON object in the making, which leaves out what has no value. */
public final class Fields {
    private final Map<String, Object> values = new LinkedHashMap<>();

    public static Fields of(String name, @Nullable Object value) {
        return new Fields().put(name, value);
    }

    @CanIgnoreReturnValue
    public Fields put(String name, @Nullable Object value) {
        Object present = value instanceof Optional<?> optional ? optional.orElse(null) : value;
        if (present != null) {
            values.put(name, present);
        }
        return this;
    }

    Map<String, Object> values() {
        return values;
    }
}
