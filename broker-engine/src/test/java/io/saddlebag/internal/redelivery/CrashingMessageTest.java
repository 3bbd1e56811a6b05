package io.saddlebag.internal.redelivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.Address;
import io.saddlebag.config.JdbcSettings;
import io.saddlebag.config.JournalSettings;
import io.saddlebag.config.RedeliveryPolicy;
import io.saddlebag.internal.Rig;
import io.saddlebag.internal.Tap;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrashingMessageTest {
    private static final Address ORDERS = Address.queue("orders");
    private static final Address OTHER = Address.queue("other");
    private static final Address DLQ = Address.queue("DLQ.orders");

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeEach
    void allowOneRetry() {
        rig.settings()
                .redeliveryPolicy(
                        RedeliveryPolicy.builder().maximumRedeliveries(1).build());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKillerEndsAsADeadLetter(boolean jdbc) {
        if (jdbc) {
            JdbcDataSource database = new JdbcDataSource();
            database.setUrl("jdbc:h2:" + rig.directory().toAbsolutePath().resolve("database"));
            rig.settings()
                    .store(JdbcSettings.builder(database)
                            .leaseDuration(Duration.ofMillis(600))
                            .lockKeepAlivePeriod(Duration.ofMillis(100))
                            .build())
                    .standby(true)
                    .lockAcquireSleepInterval(Duration.ofMillis(20));
        }
        rig.send(ORDERS, "killer", "behind");
        for (int count = 1; count <= 2; count++) {
            Delivery delivery = rig.tap(ORDERS).poll();
            assertThat(Tap.text(delivery)).isEqualTo("killer");
            assertThat(delivery.deliveryCount()).isEqualTo(count);
            crash();
        }
        assertThat(rig.drain(ORDERS)).containsExactly("behind");
        assertThat(rig.waiting(DLQ)).containsExactly("killer");
    }

    @Test
    void messagesThatAreAlwaysInHandBesideAKillerSurvive() {
        rig.send(ORDERS, "before", "killer");
        rig.send(OTHER, "elsewhere");
        List<String> done = new ArrayList<>();
        for (int start = 0; start < 6 && !consumeGreedily(done); start++) {
            crash();
        }
        assertThat(rig.waiting(DLQ)).containsExactly("killer");
        assertThat(done).contains("before", "elsewhere");
    }

    /** Takes all that it can before it settles any. False if that includes the killer. */
    private boolean consumeGreedily(List<String> done) {
        List<Tap> taps = List.of(rig.tap(ORDERS), rig.tap(OTHER));
        while (true) {
            List<Delivery> inHand = new ArrayList<>();
            for (Tap tap : taps) {
                for (Delivery delivery = tap.poll(); delivery != null; delivery = tap.poll()) {
                    inHand.add(delivery);
                }
            }
            List<String> texts = inHand.stream().map(Tap::text).toList();
            if (texts.isEmpty() || texts.contains("killer")) {
                return texts.isEmpty();
            }
            rig.client().acknowledge(inHand);
            done.addAll(texts);
        }
    }

    @Test
    void aConsumerThatWantsABatchIsNotKeptWaitingForEver() {
        rig.send(ORDERS, "a", "b");
        for (int start = 0; start < 2; start++) {
            Tap tap = rig.tap(ORDERS);
            tap.poll();
            tap.poll();
            crash();
        }
        Tap tap = rig.tap(ORDERS);
        assertThat(Tap.text(tap.poll())).isEqualTo("a");
        assertThat(tap.poll()).isNull();
        rig.advance(Duration.ofSeconds(20));
        assertThat(tap.wakes()).isOne();
        assertThat(Tap.text(tap.poll())).isEqualTo("b");
    }

    @Test
    void crashesThatBlameNobodyUseUpNoAttempts() {
        rig.send(ORDERS, "a", "b");
        for (int start = 0; start < 5; start++) {
            Tap tap = rig.tap(ORDERS);
            assertThat(tap.poll()).isNotNull();
            rig.advance(Duration.ofHours(1));
            assertThat(tap.poll()).isNotNull();
            crash();
        }
        assertThat(counts(rig.tap(ORDERS))).containsExactly(2, 2);
    }

    @Test
    void onlyWhatMayHaveBeenInHandIsMarked() {
        rig.send(ORDERS, "a", "b");
        rig.send(OTHER, "never delivered", "nor this");
        rig.tap(ORDERS).poll();
        crash();
        rig.send(ORDERS, "later");
        rig.restart();
        assertThat(counts(rig.tap(ORDERS))).containsExactly(2, 2, 1);
        assertThat(rig.tap(OTHER).take()).isEqualTo("never delivered");
        rig.restart();
        assertThat(counts(rig.tap(OTHER))).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueueMarkedAlongWithAnotherIsSuspectOnlyAfterACrash(boolean crash) {
        rig.send(ORDERS, "a");
        rig.send(OTHER, "b", "c");
        Tap other = rig.tap(OTHER);
        rig.tap(ORDERS).poll();
        other.poll().acknowledge();
        if (crash) {
            rig.send(ORDERS, "makes the acknowledgement durable");
            crash();
        } else {
            rig.restart();
        }
        assertThat(counts(rig.tap(OTHER))).containsExactly(crash ? 2 : 1);

        rig.send(OTHER, "later");
        rig.restart();
        assertThat(counts(rig.tap(OTHER))).containsExactly(1);
    }

    @Test
    void queuesWithConsumersShareTheSyncBeforeTheirFirstDeliveries() {
        rig.settings().store(JournalSettings.builder().build());
        List<Tap> taps = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            rig.send(Address.queue("queue" + i), "x");
            taps.add(rig.tap(Address.queue("queue" + i)));
        }
        long before = rig.admin().figures().storeSyncs();
        taps.forEach(tap -> assertThat(tap.poll()).isNotNull());
        assertThat(rig.admin().figures().storeSyncs() - before).isOne();
    }

    @Test
    void onlyTheQueuesWhoseConsumersStayedAreMarkedAlongWithAnother() {
        List<Address> queues =
                IntStream.range(0, 12).mapToObj(i -> Address.queue("queue" + i)).toList();
        queues.forEach(queue -> rig.send(queue, "x"));
        List<Tap> taps = queues.stream().map(rig::tap).toList();
        List<Integer> leaving = List.of(0, 11, 5, 10, 6);
        leaving.forEach(i -> taps.get(i).close());
        taps.get(3).poll();
        crash();
        for (int i = 0; i < queues.size(); i++) {
            assertThat(counts(rig.tap(queues.get(i)))).as("queue %d", i).containsExactly(leaving.contains(i) ? 1 : 2);
        }
    }

    @Test
    void aPausedQueueAndOneWhoseConsumerHasLeftAreNotMarkedAlongWithAnother() {
        Address paused = Address.queue("paused");
        List.of(ORDERS, OTHER, paused).forEach(queue -> rig.send(queue, "x"));
        rig.tap(OTHER).close();
        rig.tap(paused);
        rig.admin().queue("paused").pause();
        rig.tap(ORDERS).poll();
        crash();
        rig.admin().queue("paused").resume();
        assertThat(counts(rig.tap(OTHER))).containsExactly(1);
        assertThat(counts(rig.tap(paused))).containsExactly(1);
    }

    @Test
    void aSelectorsMessageIsMarkedThoughManyOthersGoOutBeforeIt() {
        rig.settings()
                .store(JournalSettings.builder()
                        .journalDiskSyncStrategy(JournalSettings.SyncStrategy.NEVER)
                        .build());
        for (int i = 0; i < 1001; i++) {
            rig.send(ORDERS, "common");
        }
        rig.send(rig.message(ORDERS, "in hand", Map.of("rare", true)));
        rig.restart();
        rig.tap(ConsumerOptions.from(ORDERS).selector("rare")).poll();
        crash();

        assertThat(counts(rig.tap(ConsumerOptions.from(ORDERS).selector("rare IS NULL"))))
                .hasSize(1001)
                .endsWith(2, 1);
        assertThat(counts(rig.tap(ConsumerOptions.from(ORDERS).selector("rare"))))
                .containsExactly(2);
    }

    @Test
    void persistJmsRedeliveredCountsExactly() {
        rig.policy(ORDERS, policy -> policy.persistJMSRedelivered(true).redeliveryPolicy(RedeliveryPolicy.defaults()));
        rig.send(ORDERS, "in hand", "waiting");
        rig.tap(ORDERS).poll();
        crash();
        Tap tap = rig.tap(ORDERS);
        assertThat(tap.poll()).as("during the redelivery delay").isNull();
        rig.advance(Duration.ofMinutes(1));
        assertThat(counts(tap)).containsExactly(2, 1);
    }

    private static List<Integer> counts(Tap tap) {
        List<Integer> counts = new ArrayList<>();
        for (Delivery delivery = tap.poll(); delivery != null; delivery = tap.poll()) {
            counts.add(delivery.deliveryCount());
            delivery.acknowledge();
        }
        return counts;
    }

    private void crash() {
        rig.crashFor(Duration.ZERO);
        try {
            assertThat(rig.host().awaitOwner(Duration.ofSeconds(30))).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
