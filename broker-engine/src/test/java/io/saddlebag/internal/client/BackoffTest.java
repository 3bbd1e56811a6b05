package io.saddlebag.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.RedeliveryPolicy;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    @Test
    void sixRetriesFollowTheFirstDelivery() {
        assertThat(Backoff.allowsRetry(RedeliveryPolicy.defaults(), 6)).isTrue();
        assertThat(Backoff.allowsRetry(RedeliveryPolicy.defaults(), 7)).isFalse();
        assertThat(Backoff.allowsRetry(
                        RedeliveryPolicy.builder().maximumRedeliveries(-1).build(), Integer.MAX_VALUE))
                .isTrue();
    }

    @Test
    void backOffGrowsUpToItsCap() {
        RedeliveryPolicy.Builder policy = RedeliveryPolicy.builder()
                .initialRedeliveryDelay(Duration.ofMillis(100))
                .useExponentialBackOff(true)
                .backOffMultiplier(2);

        assertThat(delays(policy)).containsExactly(100L, 200L, 400L, 800L);
        assertThat(Backoff.delayMillis(policy.build(), Integer.MAX_VALUE, 0))
                .isEqualTo(Duration.ofDays(36_500).toMillis());
        assertThat(delays(policy.initialRedeliveryDelay(Duration.ZERO))).containsExactly(0L, 1000L, 2000L, 4000L);
        assertThat(delays(policy.maximumRedeliveryDelay(Duration.ofMillis(1500))))
                .containsExactly(0L, 1000L, 1500L, 1500L);
    }

    @Test
    void collisionAvoidanceShiftsAWaitEitherWay() {
        RedeliveryPolicy policy =
                RedeliveryPolicy.builder().useCollisionAvoidance(true).build();

        assertThat(List.of(
                        Backoff.delayMillis(policy, 1, 0),
                        Backoff.delayMillis(policy, 1, 0.5),
                        Backoff.delayMillis(policy, 1, 1)))
                .containsExactly(850L, 1000L, 1150L);
    }

    private static List<Long> delays(RedeliveryPolicy.Builder policy) {
        return IntStream.rangeClosed(1, 4)
                .mapToObj(failures -> Backoff.delayMillis(policy.build(), failures, 0))
                .toList();
    }
}
