package io.saddlebag.internal.store.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.message.PropertyMap;
import io.saddlebag.internal.message.ProtocolSection;
import io.saddlebag.internal.store.Changes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EnvelopeCodecTest {
    private static final char[] AWKWARD = {'a', '?', 0, 0x7F, 0x80, 'é', '€', 0xD83D, 0xDE00, 0xFFFD, 0xFFFF};

    private final Random random = new Random(1);

    @Test
    void everyMessageComesBackAsItWas() {
        for (int i = 0; i < 300; i++) {
            Envelope message = message();
            assertThat(EnvelopeCodec.decode(EnvelopeCodec.encode(message)))
                    .usingRecursiveComparison()
                    .isEqualTo(message);
        }
    }

    @Test
    void everyStringComesBackAsItWas() {
        for (int i = 0; i < 5000; i++) {
            String text = i < 200 ? "x".repeat(i) : text();
            Encoder out = new Encoder(0);
            out.text(text);
            assertThat(new Decoder(out.toByteArray()).text()).isEqualTo(text);
        }
    }

    @Test
    void aNameIsNeverTakenForAnotherThatWasReadBefore() {
        Random random = new Random(7);
        String alphabet = "aAb\u00c3\u00a9\u00e9\ud800";
        for (int i = 0; i < 20_000; i++) {
            StringBuilder name = new StringBuilder(i % 100 == 0 ? "x".repeat(60) : "");
            for (int left = random.nextInt(6); left > 0; left--) {
                name.append(alphabet.charAt(random.nextInt(alphabet.length())));
            }
            Encoder out = new Encoder(0);
            out.text(name.toString());
            Decoder in = new Decoder(out.toByteArray());
            assertThat(in.name()).isEqualTo(name.toString());
            assertThat(in.hasMore()).isFalse();
        }
    }

    @Test
    void theLayoutNeverChanges() {
        Envelope message = Envelope.builder(new MessageId("ID:", 7), Address.topic("t"))
                .timestamp(300)
                .properties(PropertyMap.EMPTY.with("n", -2))
                .body(new Body.Bytes(new byte[] {1, 2, 3}))
                .build();
        assertThat(HexFormat.of().formatHex(EnvelopeCodec.encode(message)))
                .isEqualTo("0649443a08" + "010274" + "1804" + "1cac02" + "2a00000004026e0603" + "3a00000003010203");
    }

    @Test
    void skipsFieldsThatItDoesNotKnow() {
        Envelope message = message();
        Encoder out = new Encoder(0);
        EnvelopeCodec.encode(message, out);
        out.numberField(900, -1);
        out.textField(901, "later");
        out.bytesField(902, new byte[9]);
        assertThat(EnvelopeCodec.decode(out.toByteArray()))
                .usingRecursiveComparison()
                .isEqualTo(message);
    }

    @Test
    void refusesAValueThatNoMessageMayHold() {
        Envelope message = message().toBuilder()
                .body(new Body.Stream(List.of(new Object())))
                .build();
        assertThatThrownBy(() -> EnvelopeCodec.encode(message)).hasMessageContaining("cannot hold");
    }

    @Test
    void damagedInputFailsOnlyAsCorruption() {
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = EnvelopeCodec.encode(message());
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? 0xFF : random.nextInt());
            }
            try {
                EnvelopeCodec.decode(i % 4 == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes);
            } catch (BrokerException e) {
                assertThat(e.reason()).isEqualTo(BrokerException.Reason.STORE_CORRUPT);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
    }

    private Envelope message() {
        MessageId id = random.nextBoolean() ? MessageId.of(text()) : new MessageId(text(), random.nextLong());
        return Envelope.builder(id, address())
                .originalDestination(maybe(address()))
                .replyTo(maybe(address()))
                .correlationId(maybe(text()))
                .type(maybe(text()))
                .persistent(random.nextBoolean())
                .priority(random.nextInt(10))
                .timestamp(number())
                .expiration(number())
                .deliveryTime(number())
                .properties(PropertyMap.of(map()))
                .protocolSection(maybe(new ProtocolSection(text(), bytes())))
                .body(body())
                .build();
    }

    private Body body() {
        return switch (random.nextInt(6)) {
            case 0 -> Body.NONE;
            case 1 -> new Body.Text(maybe(text()));
            case 2 -> new Body.Bytes(bytes());
            case 3 -> new Body.Serialized(maybe(bytes()));
            case 4 -> new Body.Mapped(map());
            default -> new Body.Stream(new ArrayList<>(map().values()));
        };
    }

    private Map<String, Object> map() {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(5); i > 0; i--) {
            long n = number();
            Object[] values = {null, n > 0, (byte) n, (short) n, (char) n, (int) n, n, n / 3f, n / 7d, text(), bytes()};
            map.put(text(), values[random.nextInt(values.length)]);
        }
        return map;
    }

    private Address address() {
        List<Address.Kind> kinds = List.of(Address.Kind.values());
        return Address.of(kinds.get(random.nextInt(kinds.size())), "q" + text());
    }

    private long number() {
        return random.nextLong() >> random.nextInt(64);
    }

    private byte[] bytes() {
        return Changes.body(random.nextLong(), random.nextInt(40));
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        int alphabet = 1 + random.nextInt(AWKWARD.length);
        for (int i = random.nextInt(random.nextInt(10) == 0 ? 200 : 6); i > 0; i--) {
            text.append(AWKWARD[random.nextInt(alphabet)]);
        }
        return text.toString();
    }

    private <T> T maybe(T value) {
        return random.nextBoolean() ? value : null;
    }
}
