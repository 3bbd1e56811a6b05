package io.saddlebag.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BudgetTest {
    @Test
    void everyAnswerIsExactHoweverLongAgoReleasesWereLookedAt() {
        Random random = new Random(7);
        Budget parent = new Budget(150, () -> {});
        Budget child = parent.child(100);
        parent.charge(60);
        int used = 0;
        for (int i = 0; i < 5000; i++) {
            int next = random.nextInt(110);
            if (next > used) {
                child.charge(next - used);
            } else {
                child.release(used - next);
            }
            used = next;
            if (random.nextBoolean()) {
                assertThat(child.isFull()).isEqualTo(used >= 100);
                assertThat(parent.isFull()).isEqualTo(used >= 90);
                assertThat(child.fits(5, 50)).isEqualTo(used + 5 <= 15);
            }
        }
        assertThat(child.used()).isEqualTo(used);
        assertThat(parent.used()).isEqualTo(used + 60);
    }

    @Test
    void aBudgetThatIsAlwaysFullNeverSeemsToHaveRoom() {
        Budget budget = new Budget(100, () -> {});
        budget.charge(100);

        whileTenBytesComeAndGo(budget, () -> assertThat(budget.isFull()).isTrue());
    }

    @Test
    void aBudgetThatAlwaysHasRoomNeverSeemsFull() {
        Budget budget = new Budget(11, () -> {});

        whileTenBytesComeAndGo(budget, () -> {
            assertThat(budget.isFull()).isFalse();
            assertThat(budget.used()).isBetween(0L, 10L);
        });
    }

    private static void whileTenBytesComeAndGo(Budget budget, Runnable check) {
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 2_000_000; i++) {
                budget.charge(10);
                budget.release(10);
                var unused = budget.isFull(); // As a producer does, which brings the releases seen up to date.
            }
        });
        do {
            check.run();
        } while (!traffic.isDone());
        traffic.join();
    }
}
