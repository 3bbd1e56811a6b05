package io.saddlebag.internal.store.codec;

import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.message.PropertyMap;
import io.saddlebag.internal.message.ProtocolSection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message as bytes: its id and destination, then tagged fields, of which a reader skips those it does not know. Users'
 * data is in this layout, so a number below never changes its meaning.
 *
 * <p>It starts with the id's prefix as text, the id's sequence plus 1 (or 0 for none) as a number, and the
 * destination's address. The id is the prefix followed by the sequence in decimal. A message with none of the fields 12
 * to 18 has no body.
 *
 * <ul>
 *   <li>1, 2: blocks with the addresses of the original destination and of reply-to
 *   <li>3, 4: texts, the correlation id and the type
 *   <li>5: 1 if it is not persistent
 *   <li>6 to 9: numbers, the priority, timestamp, expiration and delivery time
 *   <li>10: a block of properties, each a text and a value of {@code ValueCodec}
 *   <li>11: a block with a protocol's section: its name as text, then its bytes
 *   <li>12: a text body; 13: 1 if that is null
 *   <li>14: a block with a bytes body
 *   <li>15: a block with an object body as Java serialized it; 16: 1 if that is null
 *   <li>17: a block with a map body, laid out as the properties are
 *   <li>18: a block with a stream body's values
 * </ul>
 */
public final class EnvelopeCodec {
    private static final int ORIGINAL_DESTINATION = 1;
    private static final int REPLY_TO = 2;
    private static final int CORRELATION_ID = 3;
    private static final int TYPE = 4;
    private static final int NON_PERSISTENT = 5;
    private static final int PRIORITY = 6;
    private static final int TIMESTAMP = 7;
    private static final int EXPIRATION = 8;
    private static final int DELIVERY_TIME = 9;
    private static final int PROPERTIES = 10;
    private static final int PROTOCOL_SECTION = 11;
    private static final int TEXT_BODY = 12;
    private static final int NULL_TEXT_BODY = 13;
    private static final int BYTES_BODY = 14;
    private static final int OBJECT_BODY = 15;
    private static final int NULL_OBJECT_BODY = 16;
    private static final int MAP_BODY = 17;
    private static final int STREAM_BODY = 18;

    /** A kind is stored as its position here. */
    private static final List<Address.Kind> KINDS =
            List.of(Address.Kind.QUEUE, Address.Kind.TOPIC, Address.Kind.TEMP_QUEUE, Address.Kind.TEMP_TOPIC);

    private EnvelopeCodec() {}

    public static byte[] encode(Envelope message) {
        Encoder out = new Encoder((int) Math.min(message.size(), 1 << 30));
        encode(message, out);
        return out.toByteArray();
    }

    /** Throws a {@code STORE_CORRUPT} {@code BrokerException} if the bytes are not a message. */
    public static Envelope decode(byte[] bytes) {
        return decode(new Decoder(bytes));
    }

    public static void encode(Envelope message, Encoder out) {
        out.text(message.id().prefix());
        out.number(message.id().sequence() + 1);
        writeAddress(message.destination(), out);
        addressField(ORIGINAL_DESTINATION, message.originalDestination(), out);
        addressField(REPLY_TO, message.replyTo(), out);
        textField(CORRELATION_ID, message.correlationId(), out);
        textField(TYPE, message.type(), out);
        out.numberField(NON_PERSISTENT, message.persistent() ? 0 : 1);
        out.numberField(PRIORITY, message.priority());
        out.numberField(TIMESTAMP, message.timestamp());
        out.numberField(EXPIRATION, message.expiration());
        out.numberField(DELIVERY_TIME, message.deliveryTime());
        writeProperties(message.properties(), out);
        ProtocolSection section = message.protocolSection();
        if (section != null) {
            int block = out.beginBlock(PROTOCOL_SECTION);
            out.text(section.protocol());
            out.raw(section.bytes());
            out.endBlock(block);
        }
        writeBody(message.body(), out);
    }

    /** Reads a message that takes up the rest of the input. The message shares no array with it. */
    public static Envelope decode(Decoder in) {
        MessageId id = new MessageId(in.name(), in.number() - 1);
        Envelope.Builder message = Envelope.builder(id, readAddress(in)).priority(0);
        while (in.hasMore()) {
            switch (in.nextField()) {
                case ORIGINAL_DESTINATION -> message.originalDestination(readAddress(in.blockField()));
                case REPLY_TO -> message.replyTo(readAddress(in.blockField()));
                case CORRELATION_ID -> message.correlationId(in.textField());
                case TYPE -> message.type(in.textField());
                case NON_PERSISTENT -> message.persistent(in.numberField() == 0);
                case PRIORITY -> message.priority(priority(in.numberField()));
                case TIMESTAMP -> message.timestamp(in.numberField());
                case EXPIRATION -> message.expiration(in.numberField());
                case DELIVERY_TIME -> message.deliveryTime(in.numberField());
                case PROPERTIES -> message.properties(readProperties(in.blockField()));
                case PROTOCOL_SECTION -> message.protocolSection(readSection(in.blockField()));
                case TEXT_BODY -> message.body(new Body.Text(in.textField()));
                case NULL_TEXT_BODY -> message.body(withoutContent(new Body.Text(null), in));
                case BYTES_BODY -> message.body(new Body.Bytes(in.blockField().rest()));
                case OBJECT_BODY ->
                    message.body(new Body.Serialized(in.blockField().rest()));
                case NULL_OBJECT_BODY -> message.body(withoutContent(new Body.Serialized(null), in));
                case MAP_BODY -> message.body(readMap(in.blockField()));
                case STREAM_BODY -> message.body(readStream(in.blockField()));
                default -> in.skipField();
            }
        }
        return message.build();
    }

    public static void writeAddress(Address address, Encoder out) {
        out.int8(KINDS.indexOf(address.kind()));
        out.text(address.name());
    }

    public static Address readAddress(Decoder in) {
        int kind = in.int8();
        if (kind >= KINDS.size()) {
            throw Decoder.malformed("a destination has the unknown kind " + kind);
        }
        try {
            return Address.of(KINDS.get(kind), in.name());
        } catch (IllegalArgumentException e) {
            throw Decoder.malformed("a destination's name is not valid");
        }
    }

    private static void addressField(int field, @Nullable Address address, Encoder out) {
        if (address != null) {
            int block = out.beginBlock(field);
            writeAddress(address, out);
            out.endBlock(block);
        }
    }

    private static void textField(int field, @Nullable String text, Encoder out) {
        if (text != null) {
            out.textField(field, text);
        }
    }

    private static int priority(long stored) {
        if (stored < 0 || stored > Envelope.MAX_PRIORITY) {
            throw Decoder.malformed("a priority is " + stored);
        }
        return (int) stored;
    }

    private static void writeProperties(PropertyMap properties, Encoder out) {
        if (properties.count() > 0) {
            int block = out.beginBlock(PROPERTIES);
            for (int i = 0; i < properties.count(); i++) {
                out.text(properties.name(i));
                ValueCodec.write(properties.value(i), out);
            }
            out.endBlock(block);
        }
    }

    private static PropertyMap readProperties(Decoder in) {
        PropertyMap.Builder properties = PropertyMap.builder();
        while (in.hasMore()) {
            properties.put(in.name(), ValueCodec.read(in));
        }
        return properties.build();
    }

    private static ProtocolSection readSection(Decoder in) {
        return new ProtocolSection(in.text(), in.rest());
    }

    private static void writeBody(Body body, Encoder out) {
        if (body instanceof Body.Bytes bytes) {
            out.bytesField(BYTES_BODY, bytes.bytes());
        } else if (body instanceof Body.Text text) {
            out.numberField(NULL_TEXT_BODY, text.text() == null ? 1 : 0);
            textField(TEXT_BODY, text.text(), out);
        } else if (body instanceof Body.Serialized object) {
            byte[] bytes = object.bytes();
            if (bytes == null) {
                out.numberField(NULL_OBJECT_BODY, 1);
            } else {
                out.bytesField(OBJECT_BODY, bytes);
            }
        } else if (body instanceof Body.Mapped map) {
            int block = out.beginBlock(MAP_BODY);
            for (Map.Entry<String, @Nullable Object> entry : map.entries().entrySet()) {
                out.text(entry.getKey());
                ValueCodec.write(entry.getValue(), out);
            }
            out.endBlock(block);
        } else if (body instanceof Body.Stream stream) {
            int block = out.beginBlock(STREAM_BODY);
            for (Object value : stream.values()) {
                ValueCodec.write(value, out);
            }
            out.endBlock(block);
        }
    }

    private static Body withoutContent(Body body, Decoder in) {
        in.skipField();
        return body;
    }

    private static Body readMap(Decoder in) {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        while (in.hasMore()) {
            entries.put(in.text(), ValueCodec.read(in));
        }
        return new Body.Mapped(Collections.unmodifiableMap(entries));
    }

    private static Body readStream(Decoder in) {
        List<@Nullable Object> values = new ArrayList<>();
        while (in.hasMore()) {
            values.add(ValueCodec.read(in));
        }
        return new Body.Stream(Collections.unmodifiableList(values));
    }
}
