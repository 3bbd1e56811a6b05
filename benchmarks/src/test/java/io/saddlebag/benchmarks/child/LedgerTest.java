package io.saddlebag.benchmarks.child;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger(200, Duration.ofMillis(10));

    @Test
    void acceptsEveryIdOnceInAnyOrder() throws InterruptedException {
        LongStream.range(0, 130).forEach(id -> ledger.record(129 - id));
        ledger.verify(130);
        assertThat(ledger.count()).isEqualTo(130);
    }

    @Test
    void catchesADouble() {
        ledger.record(63);
        assertThatThrownBy(() -> ledger.record(63)).hasMessage("message 63 arrived twice");
    }

    @Test
    void catchesALoss() {
        ledger.record(0);
        assertThatThrownBy(() -> ledger.verify(2)).hasMessage("lost or stuck: 1 of 2 arrived");
    }

    @Test
    void catchesALossThatAStrangerMakesUpFor() {
        ledger.record(0);
        ledger.record(65);
        assertThatThrownBy(() -> ledger.verify(2)).hasMessage("message 1 is missing");
    }

    @Test
    void catchesAStranger() {
        ledger.record(0);
        ledger.record(1);
        assertThatThrownBy(() -> ledger.verify(1)).hasMessage("more arrived than were sent");
    }

    @Test
    void catchesADamagedBody() {
        byte[] body = new Bodies().body(7);
        assertThat(Bodies.idOf(body)).isEqualTo(7);
        body[Bodies.SIZE - 1]++;
        assertThatThrownBy(() -> Bodies.idOf(body)).hasMessage("a body is damaged");
    }
}
