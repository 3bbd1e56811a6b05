package io.saddlebag.internal.store.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTableTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 5000, 3_000_000})
    void behavesAsASortedMap(int spread) {
        Random random = new Random(spread);
        KeyTable table = new KeyTable(2);
        TreeMap<Long, Long> model = new TreeMap<>();
        long front = 0;
        for (int step = 0; step < 60_000; step++) {
            boolean filling = step / 10_000 % 2 == 0;
            long key = random.nextBoolean() ? random.nextLong(front + 1) : Math.max(0, front - random.nextInt(40));
            if (random.nextInt(10) < (filling ? 8 : 1)) {
                front += 1 + random.nextInt(spread);
                assertThat(table.seek(key)).isEqualTo(model.containsKey(key));
                if (model.putIfAbsent(key, key % 3 == 0 ? random.nextLong() : 0) == null) {
                    table.insert(key);
                    table.setTag(key % 1000);
                    table.set(1, model.get(key));
                }
            } else if (table.ceiling(key)) {
                assertThat(table.key()).isEqualTo(model.ceilingKey(key));
                assertThat(table.get(1)).isEqualTo(model.remove(table.key()));
                table.delete();
            } else {
                assertThat(model.ceilingKey(key)).isNull();
            }
            if (step % 5000 == 4999) {
                assertThat(contents(table)).isEqualTo(model);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 10, 300})
    void staysSmallWhenOnlyOneRowInSoManyIsLeft(int oneIn) {
        Random random = new Random(oneIn);
        KeyTable table = new KeyTable(1);
        int rows = Math.max(200_000, 5000 * oneIn);
        for (int i = 0; i < rows; i++) {
            // Keys arrive nearly in order, as from several senders.
            table.insert(i ^ 5);
            table.set(0, 1);
            if (i >= 5000 && random.nextInt(oneIn) > 0 && table.seek(i - 5000)) {
                table.delete();
            }
        }
        long pageOverhead = 200;
        assertThat((double) (table.arrayBytes() + pageOverhead * table.pageCount()) / table.size())
                .isLessThan(19);
    }

    private static Map<Long, Long> contents(KeyTable table) {
        Map<Long, Long> contents = new LinkedHashMap<>();
        long previous = -1;
        for (boolean more = table.ceiling(0); more; more = table.next()) {
            assertThat(table.key() > previous && table.tag() == table.key() % 1000 && table.get(0) == 0)
                    .isTrue();
            previous = table.key();
            contents.put(previous, table.get(1));
        }
        assertThat(table.size()).isEqualTo(contents.size());
        return contents;
    }
}
