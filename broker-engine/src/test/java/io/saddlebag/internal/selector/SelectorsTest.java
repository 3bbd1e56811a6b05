package io.saddlebag.internal.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.message.PropertyMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorsTest {
    static final Envelope MESSAGE = Envelope.builder(new MessageId("ID:a:", 7), Address.queue("orders"))
            .type("car")
            .priority(6)
            .timestamp(1_000)
            .properties(PropertyMap.builder()
                    .put("k", 5)
                    .put("tiny", (byte) 5)
                    .put("least", Long.MIN_VALUE)
                    .put("single", 1.1f)
                    .put("weight", 2500.5)
                    .put("nan", Double.NaN)
                    .put("color", "blue")
                    .put("digits", "2")
                    .put("quote", "it's")
                    .put("path", "_a%\n\uD83D\uDE00")
                    .put("many", "a".repeat(5_000))
                    .put("yes", true)
                    .put("$größe_1", 1)
                    .put("order.region", "EU")
                    .put("bytes", new byte[1])
                    .build())
            .build();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JMSType = 'car' AND color = 'blue' AND weight > 2500",
                "k\t=\f5\r\naNd yes = tRuE",
                "tiny = k AND k = 5.0 AND 5 = k",
                "k = 0x5 AND k = 05 AND k = 0b101 AND k = 5L AND 010 = 8 AND 1_000 = 1000 AND 0xE+1 = 15",
                "k = 5. AND k = .5e1 AND k = 50E-1 AND k = 5d AND k = 5F AND k = 0x1.4p+2 AND -57.9E2 = -5790",
                "least = -9223372036854775808 AND least < least + 1 AND 0xFFFFFFFFFFFFFFFF = -1",
                "single = 1.1f AND single <> 1.1 AND -single = -1.1f",
                "nan <> nan AND 0.0 = -0.0",
                "2 + 3 * 4 = 14 AND (2 + 3) * 4 = 20 AND 9 - 3 - 2 = 4 AND - -k = +k",
                "k / 2 = 2 AND k / 2.0 = 2.5 AND k % 2 = 1 AND k / 0.0 > 1e300",
                "TRUE OR TRUE AND FALSE",
                "NOT k = 6",
                "yes",
                "missing = 1 OR yes",
                "k BETWEEN 5 AND 5 AND k NOT BETWEEN 6 AND 9",
                "color IN ('red', 'blue') AND color NOT IN ('Blue')",
                "quote = 'it''s' AND '' = '' AND '''' <> ''",
                "color LIKE 'b_u%' AND color LIKE '%blue%' AND color NOT LIKE 'b.*'",
                "path LIKE '\\_a\\%__' ESCAPE '\\'",
                "missing IS NULL AND K IS NULL AND k IS NOT NULL AND JMSCorrelationID IS NULL",
                "$größe_1 = 1 AND order.region = 'EU'",
                "JMSDeliveryMode = 'PERSISTENT' AND JMSPriority = 6 AND JMSMessageID = 'ID:a:7' AND JMSTimestamp = 1000",
                "JMSXDeliveryCount = 2 AND JMSRedelivered AND JMSExpiration = 0",
                "JMSDestination = 'queue://orders' AND JMSReplyTo IS NULL"
            })
    void isTrue(String selector) {
        assertThat(truthOf(selector, MESSAGE)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "digits > 1",
                "digits = 2",
                "digits <> 2",
                "yes = 'true'",
                "color >= color",
                "bytes = bytes",
                "nan = nan OR nan < 1 OR nan >= 1",
                "missing = 1 AND FALSE",
                "color NOT BETWEEN 1 AND 2",
                "color LIKE 'blue_'",
                "many LIKE '%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%a%b'"
            })
    void isFalse(String selector) {
        assertThat(truthOf(selector, MESSAGE)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "missing",
                "color",
                "missing = missing",
                "missing <> 1",
                "missing + 2 < 10",
                "digits + 1 = 3",
                "k / 0 = 1",
                "k % (k - 5) = 1",
                "k LIKE '5'",
                "k IN ('5')",
                "missing NOT IN ('a')",
                "missing NOT LIKE 'a'",
                "missing BETWEEN 1 AND 2",
                "missing = 1 AND yes",
                "missing = 1 OR FALSE"
            })
    void isUnknown(String selector) {
        assertThat(truthOf(selector, MESSAGE)).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    k =                       | 4: expected a value but found the end
                    k == 5                    | 4: expected a value but found '='
                    k != 5                    | 3: '!' is not allowed here; write <> or NOT
                    k = "x"                   | 5: '"' is not allowed here; strings take single quotes
                    k = 'x''                  | 5: the string has no closing quote
                    (k = 5                    | 7: expected ')' but found the end
                    k = 5 = 6                 | 7: expected an operator or the end but found '='
                    1st = TRUE                | 1: '1st' is not a number
                    k = 09                    | 5: '09' is not a number
                    k = 1_                    | 5: '1_' is not a number
                    k = 9223372036854775808   | 5: '9223372036854775808' is not a number
                    k = 1e999                 | 5: '1e999' is not a number
                    %k = TRUE                 | 1: expected a value but found '%'
                    k = NULL                  | 5: NULL is not a value
                    k + 1                     | 1: expected a condition but found a number
                    yes AND 'x'               | 9: expected a condition but found a string
                    k > 'a'                   | 5: expected a number but found a string
                    k + TRUE = 1              | 5: expected a number but found a condition
                    JMSDeliveryMode = 2       | 19: expected a string but found a number
                    JMSPriority LIKE '1'      | 1: expected a string but found a number
                    k BETWEEN 'a' AND 'b'     | 11: expected a number but found a string
                    k IN (1)                  | 7: expected a string but found '1'
                    k IN ()                   | 7: expected a string but found ')'
                    k NOT 5                   | 7: expected BETWEEN, IN or LIKE
                    k LIKE 'a' ESCAPE 'xy'    | 19: ESCAPE takes exactly one character
                    k LIKE 'a!' ESCAPE '!'    | 8: the pattern ends in its escape character
                    """)
    void aRefusalNamesThePositionAndTheCause(String selector, String message) {
        assertRefused(selector, "at position " + message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE"})
    void aKeywordIsNoIdentifier(String keyword) {
        assertRefused(keyword + " = 0", "at position");
        assertRefused(keyword + " > 0", "at position");
    }

    @Test
    void aBlankSelectorMatchesEverything() {
        assertThat(Selectors.compile(" ").matches(MESSAGE, 1)).isTrue();
    }

    @Test
    void nestingStopsAtAHundredLevels() {
        assertThat(matches("(".repeat(100) + "k = 5" + ")".repeat(100))).isTrue();
        assertThat(matches("NOT (".repeat(100) + "k = 5" + ")".repeat(100))).isTrue();
        assertRefused("(".repeat(101) + "k = 5" + ")".repeat(101), "more than 100 levels");
        assertRefused("(".repeat(60_000), "more than 100 levels");
        assertRefused("NOT ".repeat(15_000) + "yes", "more than 100 levels");
        assertRefused("-".repeat(60_000) + "k = 5", "more than 100 levels");
    }

    @Test
    void lengthStopsAt64KiB() {
        assertThat(matches("yes" + " ".repeat(65_533))).isTrue();
        assertRefused("yes" + " ".repeat(65_534), "the limit is 65536");
    }

    @Test
    void longFlatChainsAreOrdinary() {
        assertThat(matches("(k=0) OR ".repeat(7_000) + "k=5")).isTrue();
        assertThat(matches("yes AND ".repeat(8_000) + "k=5")).isTrue();
        assertThat(matches("k+".repeat(30_000) + "0 = 150000")).isTrue();
    }

    /** Tells unknown from false by whether the negation matches. */
    static Boolean truthOf(String selector, Envelope message) {
        boolean holds = Selectors.compile(selector).matches(message, 2);
        boolean fails = Selectors.compile("NOT (" + selector + ")").matches(message, 2);
        assertThat(holds && fails).as(selector).isFalse();
        return (holds || fails) ? holds : null;
    }

    private static boolean matches(String selector) {
        return Selectors.compile(selector).matches(MESSAGE, 1);
    }

    private static void assertRefused(String selector, String message) {
        assertThatExceptionOfType(BrokerException.class)
                .isThrownBy(() -> Selectors.compile(selector))
                .withMessageContaining(message)
                .satisfies(e -> {
                    assertThat(e.reason()).isEqualTo(BrokerException.Reason.INVALID_SELECTOR);
                    assertThat(e.getMessage()).hasSizeLessThan(300);
                });
    }
}
