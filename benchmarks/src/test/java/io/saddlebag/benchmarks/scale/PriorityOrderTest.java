package io.saddlebag.benchmarks.scale;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PriorityOrderTest {
    private final PriorityOrder order = new PriorityOrder();

    @BeforeEach
    void passSomeInOrder() {
        order.next(7, 9);
        order.next(2, 4);
        order.next(5, 4);
    }

    @Test
    void catchesAHigherPriorityThatComesLate() {
        assertThatThrownBy(() -> order.next(8, 5)).hasMessage("message 8 should have come before 5");
    }

    @Test
    void catchesOvertakingWithinAPriority() {
        assertThatThrownBy(() -> order.next(3, 4)).hasMessage("message 3 should have come before 5");
    }
}
