package io.saddlebag.internal.store.journal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GatheringTest {
    private final Gathering gathering = new Gathering();

    @Test
    void aLoneCommitterIsAllThatIsExpected() {
        gathering.begin(1, Long.MAX_VALUE);
        gathering.arrived();

        assertThat(gathering.isComplete()).isTrue();
    }

    @Test
    void theWaitEndsThoughThoseWhoWereReleasedNeverComeBack() {
        gathering.arrived();
        gathering.begin(15, Long.MAX_VALUE);

        gathering.await();

        assertThat(gathering.isComplete()).isTrue();
    }
}
