package io.saddlebag.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.internal.time.SteppedTimer;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class QueueAlarmTest {
    @Test
    void theFirstSweepIsAWholePeriodAwayThoughRecoveryReadTheClockBeforeItMadeTheQueue() {
        SteppedTimer timer = new SteppedTimer(Instant.ofEpochMilli(100_000));
        QueueAlarm alarm = new QueueAlarm(timer, timer.steady(), 30_000, () -> {});

        alarm.sweepAfter(50_000, 99_995);

        assertThat(timer.nextTaskTime()).isEqualTo(130_000);
    }
}
