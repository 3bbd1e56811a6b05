package io.saddlebag.internal.store.journal;

import static io.saddlebag.internal.store.Changes.add;
import static io.saddlebag.internal.store.Changes.body;
import static io.saddlebag.internal.store.Changes.bodyOf;
import static io.saddlebag.internal.store.Changes.declare;
import static io.saddlebag.internal.store.Changes.put;
import static io.saddlebag.internal.store.Changes.queue;
import static io.saddlebag.internal.store.Changes.remove;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.admin.StoreFile;
import io.saddlebag.config.Address;
import io.saddlebag.config.MultiJournalSettings;
import io.saddlebag.config.StoreSettings;
import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Seeded traffic of every kind for a store on a simulated disk, with a model of what may be there after a crash. */
final class Workload {
    final SimulatedDisk disk;

    /** Whether a confirmed batch must outlive a power cut. */
    boolean confirmsDurably = true;

    /** How many segments the starts have replayed from their index files. */
    long replayedFromIndex;

    private final Random random;
    private final StoreSettings settings;
    private final long limitBytes;
    private final boolean usesValues;

    private JournalStore store;

    /** What is certainly stored. */
    private Model certain = new Model();

    /** What may be stored on top of that, in order. */
    private final List<List<Change>> doubtful = new ArrayList<>();

    /** The last failed batch that the store has said it could not erase. */
    private List<Change> unerased = List.of();

    /** What is stored once all that was taken is written. */
    private Model expected = new Model();

    private long lastNumber;

    Workload(long seed, StoreSettings settings) {
        this.random = new Random(seed);
        this.disk = new SimulatedDisk(seed);
        this.settings = settings;
        // Under a small limit the cleaner works hardest. Values bind segments together, so some runs go without.
        this.limitBytes = seed % 2 == 0 ? 12_000 : Long.MAX_VALUE;
        this.usesValues = seed % 3 == 0;
        open();
    }

    /** Goes on for so many steps, or until the test holds. */
    void run(int steps, BooleanSupplier until) {
        for (int i = 0; i < steps && !until.getAsBoolean(); i++) {
            int dice = random.nextInt(20);
            if (dice < 2) {
                store.refusal(Address.queue("any"), 6000);
                store.cleanNow();
            } else if (dice < 6 && (doubtful.size() < 3 || !confirmsDurably)) {
                defer(batch());
            } else {
                commit(batch());
            }
        }
    }

    void run(int steps) {
        run(steps, () -> false);
    }

    /** Or only its removals, one by one, as consumers acknowledge. */
    private void defer(List<Change> batch) {
        if (random.nextInt(3) > 0) {
            store.defer(batch);
            taken(batch);
            return;
        }
        for (Change change : batch) {
            if (change instanceof Change.Remove remove) {
                store.deferRemoval(remove.holder(), remove.key());
                taken(List.of(remove));
            }
        }
    }

    /** Kills the store, perhaps cuts the power, and checks what it has when it opens again. */
    void crash(boolean powerCut) {
        disk.fail(0, Integer.MAX_VALUE);
        store.abandon();
        assertThat(disk.openFiles).as("open files").isZero();
        if (powerCut) {
            disk.cutPower();
        }
        if (random.nextInt(4) == 0) {
            crashWhileOpening();
        }
        disk.heal();
        open();
    }

    void restart() {
        commit(List.of());
        store.close();
        disk.cutPower();
        certain = expected.copy();
        doubtful.clear();
        open();
    }

    /** Checks that the store works again, and that cleaning brings its files down to what is live. */
    void settle() {
        disk.heal();
        store.cleanNow();
        assertThat(commit(batch())).as("a commit succeeds").isTrue();
        store.cleanNow();
        checkBodies();
        // The workload takes no notice of the limit, so that may be reached.
        assertThat(store.figures().trouble()).matches(why -> why == null || why.startsWith("the store limit"));
        assertThat(store.figures().usedBytes())
                .isEqualTo(store.files().stream().mapToLong(StoreFile::size).sum());
        for (JournalIndex journal : store.indexes()) {
            assertThat(journal.files().stream().mapToLong(StoreFile::size).sum())
                    .isLessThanOrEqualTo(2 * journal.liveBytes() + 3 * 4096);
        }
    }

    private void crashWhileOpening() {
        disk.fail(random.nextInt(6), Integer.MAX_VALUE);
        JournalStore doomed = disk.store(settings, limitBytes);
        try {
            Recovered.open(doomed);
            doomed.abandon();
        } catch (BrokerException e) {
            assertThat(e.reason()).as(e.getMessage()).isEqualTo(Reason.STORE_FAILED);
        }
        if (random.nextBoolean()) {
            disk.cutPower();
        }
    }

    private void open() {
        store = disk.store(settings, limitBytes);
        Recovered recovered = Recovered.open(store);
        Model found = Model.of(recovered);
        replayedFromIndex += store.indexes().stream()
                .flatMap(journal -> journal.segments().stream())
                .filter(segment -> segment.indexed)
                .count();
        doubtful.add(unerased);
        if (!isPossible(found, certain, 0)) {
            assertThat(found).as("with %d batches in doubt", doubtful.size()).isEqualTo(certain);
        }
        found.entries()
                .forEach((holder, own) -> assertThat(recovered.highest)
                        .isGreaterThanOrEqualTo(own.keySet().stream().reduce(holder, Math::max)));
        certain = found;
        expected = found.copy();
        doubtful.clear();
        unerased = List.of();
        checkBodies();
    }

    /** One journal keeps the first so many of the doubtful batches. Several may each keep their own. */
    private boolean isPossible(Model found, Model base, int next) {
        if (base.equals(found) || next == doubtful.size()) {
            return base.equals(found);
        }
        Model with = base.copy();
        with.apply(doubtful.get(next));
        return isPossible(found, with, next + 1)
                || (settings instanceof MultiJournalSettings && isPossible(found, base, next + 1));
    }

    /** Holders of one destination may share messages, so its share lies between the largest of theirs and their sum. */
    private void checkShares() {
        Map<Address, Long> shares = new HashMap<>();
        store.files().forEach(file -> file.liveBytes().forEach((to, bytes) -> shares.merge(to, bytes, Long::sum)));
        Map<Address, LongSummaryStatistics> held = expected.holders().values().stream()
                .filter(holder -> store.bytesHeld(holder) > 0)
                .collect(Collectors.groupingBy(Holder::destination, Collectors.summarizingLong(store::bytesHeld)));
        assertThat(shares.keySet()).isEqualTo(held.keySet());
        held.forEach((to, bytes) -> assertThat(shares.get(to)).isBetween(bytes.getMax(), bytes.getSum()));
    }

    private void checkBodies() {
        checkShares();
        for (Holder holder : expected.holders().values()) {
            for (long key : expected.entriesOf(holder).keySet()) {
                if (!Arrays.equals(bodyOf(store.read(holder, key)), body(key, sizeOf(key)))) {
                    throw new AssertionError("Message " + key + " of " + holder + " is wrong");
                }
            }
        }
    }

    private boolean commit(List<Change> batch) {
        try {
            store.commit(batch);
        } catch (BrokerException e) {
            unerased = e.getMessage().contains("could not be erased") ? batch : unerased;
            return false;
        }
        taken(batch);
        unerased = List.of();
        if (confirmsDurably) {
            doubtful.forEach(certain::apply);
            doubtful.clear();
        }
        return true;
    }

    private void taken(List<Change> batch) {
        doubtful.add(batch);
        expected.apply(batch);
    }

    private List<Change> batch() {
        List<Holder> holders = List.copyOf(expected.holders().values());
        if (holders.size() < 3) {
            lastNumber++;
            return List.of(declare(queue(lastNumber, "q" + lastNumber % 5)));
        }
        List<Change> batch = new ArrayList<>();
        for (int i = random.nextInt(5); i >= 0; i--) {
            batch.add(change(pick(holders), pick(holders)));
        }
        return batch;
    }

    private Change change(Holder holder, Holder other) {
        List<Long> keys = List.copyOf(expected.entriesOf(holder).keySet());
        int dice = random.nextInt(100);
        if (dice < 1) {
            return new Change.Drop(holder);
        } else if (dice < 3) {
            return declare(new Holder(holder.id(), holder.destination(), Map.of("n", "" + random.nextInt())));
        } else if (dice < 10 && usesValues) {
            return put("s", "n" + random.nextInt(4), random.nextBoolean() ? null : "v" + random.nextInt());
        } else if (dice < 50 - keys.size() || keys.isEmpty()) {
            lastNumber++;
            int size = sizeOf(lastNumber);
            return dice % 4 == 0 ? add(lastNumber, size, holder, other) : add(lastNumber, size, holder);
        } else if (dice < 62) {
            return new Change.Update(holder, pick(keys), random.nextInt(9), random.nextInt(3));
        }
        // Mostly the newest goes, so that old messages stay behind in segments that are otherwise spent.
        return remove(holder, dice < 90 ? keys.get(keys.size() - 1) : pick(keys));
    }

    private static int sizeOf(long key) {
        return key % 41 == 0 ? 5000 : (int) (key * 97 % 600);
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
