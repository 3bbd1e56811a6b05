package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds maps, streams and properties to the specification's table, cell by cell. */
class ConversionTableTest extends ProviderFixture {
    private static final List<String> TYPES =
            List.of("Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double", "String");

    static Stream<Arguments> rows() {
        return Stream.of(
                arguments(true, Map.of("Boolean", true, "String", "true")),
                arguments((byte) 7, Map.of("Byte", (byte) 7, "Short", (short) 7, "Int", 7, "Long", 7L, "String", "7")),
                arguments((short) 7, Map.of("Short", (short) 7, "Int", 7, "Long", 7L, "String", "7")),
                arguments('7', Map.of("Char", '7', "String", "7")),
                arguments(7, Map.of("Int", 7, "Long", 7L, "String", "7")),
                arguments(7L, Map.of("Long", 7L, "String", "7")),
                arguments(7f, Map.of("Float", 7f, "Double", 7d, "String", "7.0")),
                arguments(7d, Map.of("Double", 7d, "String", "7.0")),
                arguments(
                        "7",
                        Map.of(
                                "Boolean", false, "Byte", (byte) 7, "Short", (short) 7, "Int", 7, "Long", 7L, "Float",
                                7f, "Double", 7d, "String", "7")));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void aValueIsReadAsTheTypesInItsRowAndNoOthers(Object written, Map<String, Object> readable) throws Exception {
        for (String type : TYPES) {
            assertThat(readings(written, type))
                    .as(type)
                    .containsOnly(readable.getOrDefault(type, MessageFormatException.class));
        }
    }

    @Test
    void nullIsReadAsValueOfReadsIt() throws Exception {
        assertThat(readings(null, "Boolean")).containsOnly(false);
        assertThat(readings(null, "String")).containsOnlyNulls();
        for (String type : List.of("Byte", "Short", "Int", "Long")) {
            assertThat(readings(null, type)).as(type).containsOnly(NumberFormatException.class);
        }
        for (String type : List.of("Char", "Float", "Double")) {
            assertThat(readings(null, type)).as(type).containsOnly(NullPointerException.class);
        }
    }

    @Test
    void aStreamStaysAtAValueThatItCouldNotConvert() throws Exception {
        StreamMessage stream = session.createStreamMessage();
        stream.writeString("seven");
        stream.reset();

        assertAllThrow(NumberFormatException.class, stream::readInt, stream::readDouble);
        assertAllThrow(MessageFormatException.class, stream::readChar);
        assertThat(stream.readString()).isEqualTo("seven");
    }

    /** What a map, a stream and a property each give: a value, or the class of an exception. */
    private List<Object> readings(Object written, String type) throws Exception {
        MapMessage map = session.createMapMessage();
        map.setObject("value", written);
        map.setObjectProperty("value", written);
        StreamMessage stream = session.createStreamMessage();
        stream.writeObject(written);

        List<Object> readings = new ArrayList<>();
        readings.add(outcome(MapMessage.class.getMethod("get" + type, String.class), delivered(map), "value"));
        readings.add(outcome(StreamMessage.class.getMethod("read" + type), delivered(stream)));
        if (!type.equals("Char")) {
            readings.add(
                    outcome(Message.class.getMethod("get" + type + "Property", String.class), delivered(map), "value"));
        }
        return readings;
    }

    private static Object outcome(Method reader, Message message, Object... arguments) throws IllegalAccessException {
        try {
            return reader.invoke(message, arguments);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass();
        }
    }
}
