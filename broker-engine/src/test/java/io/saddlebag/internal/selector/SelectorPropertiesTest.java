package io.saddlebag.internal.selector;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.PropertyMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SelectorPropertiesTest {
    private static final List<String> FRAGMENTS = List.of(
            ("k color yes missing weight JMSPriority JMSType 0 5 1.5 0x 1e 9223372036854775807 'a' '%' '' ' ( ) , = <>"
                            + " < >= + - * / % . _ NOT AND OR BETWEEN IN LIKE ESCAPE IS NULL TRUE \" \0 \uD83D é")
                    .split(" ", -1));

    /** The reference counts false as 0, unknown as 1 and true as 2, which makes AND the least and OR the greatest. */
    private static final int UNKNOWN = 1;

    private static final int TRUE = 2;

    private final Random random = new Random(20_261_225);
    private final Envelope message = SelectorsTest.MESSAGE.toBuilder()
            .properties(PropertyMap.builder()
                    .put("n0", 0)
                    .put("n1", 1L)
                    .put("n2", (short) 2)
                    .put("text", "abab")
                    .build())
            .build();

    /** Generated source with the value that it must have. A number that is unknown is null. */
    private record Sample<T>(String text, T value) {}

    @Test
    void randomConditionsAgreeWithTheReference() {
        for (int i = 0; i < 3_000; i++) {
            Sample<Integer> sample = condition(4);
            Boolean expected = sample.value == UNKNOWN ? null : sample.value == TRUE;
            assertThat(SelectorsTest.truthOf(sample.text, message))
                    .as(sample.text)
                    .isEqualTo(expected);
        }
    }

    @Test
    void likeAgreesWithARegularExpression() {
        for (int i = 0; i < 10_000; i++) {
            String pattern = word("ab%_");
            String text = word("ab%");
            assertThat(new LikePattern(pattern, LikePattern.NO_ESCAPE).test(text))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(like(text, pattern));
        }
    }

    @Test
    void anyTextIsEitherRefusedOrEvaluatesWithoutAnException() {
        int accepted = 0;
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? condition(2).text : "");
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length() + 1);
                String gap = random.nextBoolean() ? " " : "";
                text.replace(at, at + random.nextInt(3), gap + pick(FRAGMENTS) + gap);
            }
            try {
                Selectors.compile(text.toString()).matches(random.nextBoolean() ? message : SelectorsTest.MESSAGE, 1);
                accepted++;
            } catch (BrokerException e) {
                assertThat(e).hasMessageContaining("at position");
                refused++;
            }
        }
        assertThat(accepted).isGreaterThan(500);
        assertThat(refused).isGreaterThan(500);
    }

    private Sample<Integer> condition(int depth) {
        if (depth == 0) {
            return predicate();
        }
        Sample<Integer> a = condition(random.nextInt(depth));
        Sample<Integer> b = condition(random.nextInt(depth));
        Sample<Integer> c = predicate();
        return switch (random.nextInt(3)) {
            case 0 ->
                new Sample<>(
                        "(" + a.text + " OR " + b.text + " AND " + c.text + ")",
                        Math.max(a.value, Math.min(b.value, c.value)));
            case 1 -> new Sample<>("(NOT " + a.text + " AND " + b.text + ")", Math.min(TRUE - a.value, b.value));
            default -> new Sample<>("(" + a.text + " OR NOT " + b.text + ")", Math.max(a.value, TRUE - b.value));
        };
    }

    private Sample<Integer> predicate() {
        Sample<Long> a = number(2);
        Sample<Long> b = number(2);
        Sample<Long> c = number(1);
        String pattern = word("ab%_");
        int atMost = atMost(a.value, b.value);
        int atLeast = atMost(b.value, a.value);
        return switch (random.nextInt(7)) {
            case 0 -> new Sample<>(a.text + " <= " + b.text, atMost);
            case 1 -> new Sample<>(a.text + " > " + b.text, TRUE - atMost);
            case 2 -> new Sample<>(a.text + " = " + b.text, Math.min(atMost, atLeast));
            case 3 -> new Sample<>(a.text + " <> " + b.text, TRUE - Math.min(atMost, atLeast));
            case 4 ->
                new Sample<>(
                        a.text + " NOT BETWEEN " + b.text + " AND " + c.text,
                        TRUE - Math.min(atLeast, atMost(a.value, c.value)));
            case 5 -> new Sample<>(a.text + " IS NULL", a.value == null ? TRUE : 0);
            default -> new Sample<>("text LIKE '" + pattern + "'", like("abab", pattern) ? TRUE : 0);
        };
    }

    private Sample<Long> number(int depth) {
        if (depth == 0 || random.nextBoolean()) {
            long n = random.nextInt(4);
            return random.nextBoolean() ? new Sample<>("-" + n, -n) : new Sample<>("n" + n, n == 3 ? null : n);
        }
        Sample<Long> a = number(depth - 1);
        Sample<Long> b = number(depth - 1);
        Sample<Long> c = number(0);
        boolean known = a.value != null && b.value != null && c.value != null;
        return random.nextBoolean()
                ? new Sample<>(
                        "(" + a.text + " - " + b.text + " * " + c.text + ")",
                        known ? a.value - b.value * c.value : null)
                : new Sample<>(
                        "(" + a.text + " / " + b.text + " + " + c.text + ")",
                        known && b.value != 0 ? a.value / b.value + c.value : null);
    }

    private static int atMost(Long a, Long b) {
        return a == null || b == null ? UNKNOWN : a <= b ? TRUE : 0;
    }

    private static boolean like(String text, String pattern) {
        return text.matches(pattern.replace("%", ".*").replace('_', '.'));
    }

    private String word(String alphabet) {
        StringBuilder word = new StringBuilder();
        for (int length = random.nextInt(7); length > 0; length--) {
            word.append(alphabet.charAt(random.nextInt(alphabet.length())));
        }
        return word.toString();
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
