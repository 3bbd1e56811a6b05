package io.saddlebag.internal.selector;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.PropertyMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FingerprintTest {
    /** Among them are numbers that are equal only as floats, and longs that round differently by way of a double. */
    private static final List<Object> VALUES = List.of(
            0,
            -0.0,
            1,
            1L,
            (short) 1,
            (byte) 1,
            1f,
            1.0,
            1.5f,
            1.5,
            16_777_216f,
            16_777_217,
            0x1.000002p60f,
            (1L << 60) + (1L << 36) + 1,
            "1",
            "a",
            true,
            false);

    private static final List<String> LITERALS = List.of(
            "0",
            "1",
            "1.0",
            "1.5",
            "16777216",
            "16777217",
            Long.toString((1L << 60) + (1L << 36) + 1),
            "'1'",
            "'a'",
            "TRUE");

    private final Random random = new Random(52);

    @Test
    void aMessageThatMatchesIsNeverRuledOut() {
        int matches = 0;
        int ruledOut = 0;
        for (int i = 0; i < 30_000; i++) {
            Envelope message = SelectorsTest.MESSAGE.toBuilder()
                    .correlationId(pick(List.of("1", "a")))
                    .properties(PropertyMap.builder()
                            .put("x", pick(VALUES))
                            .put("y", pick(VALUES))
                            .build())
                    .build();
            Selector selector = Selectors.compile(condition(random.nextInt(3)));
            boolean rulesOut = Fingerprint.rulesOut(Fingerprint.of(message), selector.requiredBits());
            if (selector.matches(message, 1)) {
                matches++;
                assertThat(rulesOut)
                        .as("%s on %s", selector, message.properties())
                        .isFalse();
            }
            ruledOut += rulesOut ? 1 : 0;
        }
        assertThat(matches).isGreaterThan(5000);
        assertThat(ruledOut).isGreaterThan(5000);
    }

    @Test
    void mostOtherCorrelationIdsAreRuledOutAmongSeveralProperties() {
        int wanted = Selectors.compile("JMSCorrelationID = 'reply-0'").requiredBits();
        long left = IntStream.range(1, 1000)
                .mapToObj(n -> SelectorsTest.MESSAGE.toBuilder()
                        .correlationId("reply-" + n)
                        .properties(PropertyMap.builder()
                                .put("order", n)
                                .put("shop", "s" + n % 7)
                                .build())
                        .build())
                .filter(message -> !Fingerprint.rulesOut(Fingerprint.of(message), wanted))
                .count();
        assertThat(left).isLessThan(200);
    }

    private String condition(int depth) {
        if (depth > 0) {
            return "(" + condition(depth - 1) + pick(List.of(" AND ", " OR ", " AND NOT ")) + condition(depth - 1)
                    + ")";
        }
        String relation = pick(List.of(" = ", " = ", " <> "));
        return random.nextInt(4) == 0
                ? "JMSCorrelationID" + relation + pick(List.of("'1'", "'a'"))
                : pick(List.of("x", "y", "missing")) + relation + pick(LITERALS);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
