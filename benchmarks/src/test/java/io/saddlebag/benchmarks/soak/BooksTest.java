package io.saddlebag.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.benchmarks.report.Findings;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BooksTest {
    private final Books books = new Books();

    @BeforeEach
    void passOneMessageToEveryReader() {
        for (Flow flow : Flow.values()) {
            tell(flow + " 0 0", "OFFERED CONFIRMED");
            for (int copy = 0; copy < flow.copies; copy++) {
                tell(flow + " " + copy + " 0", "TAKEN SETTLED");
            }
        }
    }

    @Test
    void catchesAConfirmedMessageThatAKillLost() {
        tell("PLAIN 0 1", "OFFERED CONFIRMED kill");
        assertThat(misses()).containsExactly("Lost: 1 (PLAIN 1)");
    }

    @Test
    void catchesALossInOneSubscription() {
        tell("DURABLE_TOPIC 0 1", "OFFERED CONFIRMED TAKEN SETTLED");
        assertThat(misses()).containsExactly("Lost: 1 (DURABLE_TOPIC 1)");
    }

    @Test
    void catchesASettledMessageThatAKillBroughtBack() {
        tell("SLOW 0 0", "kill TAKEN SETTLED");
        assertThat(misses()).containsExactly("Doubled: 1 (SLOW 0)");
    }

    @Test
    void catchesADoubleWithinOneLife() {
        tell("PLAIN 0 1", "OFFERED CONFIRMED TAKEN TAKEN SETTLED");
        assertThat(misses()).containsExactly("Doubled: 1 (PLAIN 1)");
    }

    @Test
    void catchesAMessageThatWasNeverSent() {
        tell("PLAIN 0 9", "TAKEN SETTLED");
        assertThat(misses()).containsExactly("Delivered but never sent: 1 (PLAIN 9)");
    }

    @Test
    void excusesWhatAKillLeftOpen() {
        tell("PLAIN 0 1", "OFFERED kill");
        tell("PLAIN 0 2", "OFFERED kill TAKEN SETTLED");
        tell("PLAIN 0 3", "OFFERED CONFIRMED TAKEN kill");
        tell("PLAIN 0 4", "OFFERED CONFIRMED TAKEN kill TAKEN SETTLED");
        tell("VOLATILE_TOPIC 0 5", "OFFERED CONFIRMED kill");
        assertThat(misses()).isEmpty();
        assertThat(books.nextId()).isEqualTo(6);
    }

    @Test
    void excusesNothingThatWasSentAfterTheKill() {
        tell("VOLATILE_TOPIC 0 1", "kill OFFERED CONFIRMED TAKEN SETTLED");
        assertThat(misses()).containsExactly("Lost: 1 (VOLATILE_TOPIC 1)");
    }

    @Test
    void failsARunWithNoTraffic() {
        assertThat(Findings.allMet(new Books().findings())).isFalse();
    }

    private void tell(String message, String events) {
        for (String event : events.split(" ", -1)) {
            if (event.equals("kill")) {
                books.brokerKilled();
            } else {
                books.read(event + " " + message);
            }
        }
    }

    private List<String> misses() {
        return books.findings().stream()
                .filter(finding -> !finding.met())
                .map(finding -> finding.name() + ": " + finding.figure())
                .toList();
    }
}
