package io.saddlebag.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.internal.message.Envelope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryListTest {
    private static final Comparator<Entry> ORDER =
            Comparator.comparingLong(Entry::due).thenComparingLong(Entry::key);

    private final Budget budget = new Budget(Long.MAX_VALUE, () -> {});
    private final EntryList list = new EntryList(budget, 48);

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void behavesLikeASortedSet(long seed) {
        Random random = new Random(seed);
        TreeSet<Entry> model = new TreeSet<>(ORDER);
        long now = 1;
        for (int step = 0; step < 40_000; step++) {
            boolean filling = step / 5000 % 2 == 0;
            long due = seed % 2 == 0 ? 0 : random.nextInt(4);
            Entry probe = new Entry(
                    random.nextBoolean() ? step + 1 : random.nextInt(step + 1) + 1,
                    step,
                    random.nextInt(3) == 0 ? now + random.nextInt(300) : 0,
                    due,
                    null);
            int choice = random.nextInt(100);
            if (choice < (filling ? 80 : 25)) {
                if (model.add(probe)) {
                    list.add(probe);
                }
            } else if (choice < 88) {
                EntryList.Cursor cursor = choice % 2 == 0 ? list.start() : list.after(due, probe.key());
                Entry expected = choice % 2 == 0 ? model.stream().findFirst().orElse(null) : model.higher(probe);
                assertThat(cursor.exists() ? cursor.remove() : null).isEqualTo(expected);
                if (expected != null) {
                    model.remove(expected);
                    assertThat(cursor.exists() ? cursor.entry() : null).isEqualTo(model.higher(expected));
                }
            } else if (choice < 99) {
                assertThat(list.remove(due, probe.key()) != null).isEqualTo(model.remove(probe));
            } else {
                long time = now += random.nextInt(10);
                List<Entry> taken = new ArrayList<>();
                list.takeExpired(time, Integer.MAX_VALUE, taken);
                taken.sort(ORDER);
                assertThat(taken)
                        .isEqualTo(model.stream()
                                .filter(e -> Envelope.isExpired(e.expiration(), time))
                                .toList());
                taken.forEach(model::remove);
            }
            assertThat(list.size()).isEqualTo(model.size());
        }
        assertThat(contents()).isEqualTo(List.copyOf(model));
        list.clear();
        assertThat(budget.used()).isZero();
    }

    @Test
    void isChargedForWhatItHoldsAndNotForWhatItOnceHeld() {
        for (long key = 1; key <= 100_000; key++) {
            list.add(new Entry(key, 0, 0, 0, null));
        }
        assertThat(budget.used()).isBetween(100_000L * 48, 100_000L * 49);

        for (long key = 1; key <= 100_000; key++) {
            if (key % 20 != 0) {
                list.remove(0, key);
            }
        }
        assertThat(budget.used()).isLessThan(5000L * 48 * 3);
    }

    private List<Entry> contents() {
        List<Entry> entries = new ArrayList<>();
        for (EntryList.Cursor cursor = list.start(); cursor.exists(); cursor.next()) {
            entries.add(cursor.entry());
        }
        return entries;
    }
}
