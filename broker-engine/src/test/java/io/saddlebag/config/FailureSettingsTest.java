package io.saddlebag.config;

import static io.saddlebag.config.Address.queue;
import static io.saddlebag.config.Address.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailureSettingsTest {
    private final DeadLetterStrategy individual =
            DeadLetterStrategy.individual().build();

    @Test
    void byDefaultEachSourceHasItsDeadLetterQueue() {
        assertThat(individual.destinationFor(queue("a"), null, null)).contains(queue("DLQ.a"));
        assertThat(individual.destinationFor(topic("t"), "c", "s")).contains(queue("DLQ.t"));
        assertThat(individual.destinationFor(Address.parse("temp-queue://ID:1"), null, null))
                .contains(queue("DLQ.temp-queue"));
        assertThat(individual.isDeadLetterDestination(queue("DLQ.a"))).isTrue();
        assertThat(individual.isDeadLetterDestination(topic("DLQ.a"))).isFalse();
    }

    @Test
    void aDeadLetterQueueIsOnePlainQueueWhateverTheNames() {
        DeadLetterStrategy strategy =
                individual.toBuilder().destinationPerDurableSubscriber(true).build();

        assertThat(strategy.destinationFor(topic("t"), "c", "s")).contains(queue("DLQ.t.c:s"));
        assertThat(strategy.destinationFor(topic("t"), "a,b", "x.>")).contains(queue("DLQ.t.a_b:x._"));
        assertThat(strategy.destinationFor(queue("q".repeat(Address.MAX_NAME_LENGTH)), null, null)
                        .orElseThrow()
                        .name())
                .hasSize(Address.MAX_NAME_LENGTH);
    }

    @Test
    void byDefaultOnlyExpiredNonPersistentMessagesAreDropped() {
        assertThat(List.of(individual.keeps(false, false), individual.keeps(false, true), individual.keeps(true, true)))
                .containsOnly(true);
        assertThat(individual.keeps(true, false)).isFalse();
        assertThat(individual.toBuilder().processNonPersistent(true).build().keeps(true, false))
                .isTrue();
        assertThat(individual.toBuilder().processExpired(false).build().keeps(true, true))
                .isFalse();
        assertThat(DeadLetterStrategy.discarding().build().keeps(false, true)).isFalse();
    }

    @Test
    void theBrokerKnowsTheDeadLetterQueuesOfAllItsStrategies() {
        DeadLetterStrategy shared =
                DeadLetterStrategy.shared().deadLetterQueue(queue("failed")).build();
        BrokerSettings settings = BrokerSettings.builder()
                .policy(PolicyEntry.builder(queue("a"))
                        .deadLetterStrategy(shared)
                        .build())
                .build();

        assertThat(Stream.of("failed", "DLQ.b", "a").map(name -> settings.isDeadLetterDestination(queue(name))))
                .containsExactly(true, true, false);
    }

    @Test
    void dropOnlyAloneDropsOnlyWhatItNames() {
        DiscardingDlq plugin = DiscardingDlq.builder().dropOnly("A  B\\..*").build();

        assertThat(Stream.of("A", "B.x", "AA", "C", "temp-queue://t").filter(name -> plugin.drops(Address.parse(name))))
                .containsExactly("A", "B.x");
        assertThat(plugin.toBuilder().dropAll(false).build().drops(Address.parse("temp-queue://t")))
                .isTrue();
        assertThat(DiscardingDlq.builder().build().drops(queue("C"))).isTrue();
    }
}
