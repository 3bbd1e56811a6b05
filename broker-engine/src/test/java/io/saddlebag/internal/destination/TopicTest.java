package io.saddlebag.internal.destination;

import static io.saddlebag.admin.BrokerException.Reason.INVALID_DESTINATION;
import static io.saddlebag.admin.BrokerException.Reason.IN_USE;
import static io.saddlebag.config.Address.queue;
import static io.saddlebag.config.Address.topic;
import static io.saddlebag.internal.Rig.assertRefused;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.saddlebag.admin.BrokerEvent;
import io.saddlebag.config.Address;
import io.saddlebag.config.SubscriptionRecovery;
import io.saddlebag.internal.Rig;
import io.saddlebag.internal.Tap;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.commit.PublishOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopicTest {
    private static final Address NEWS = topic("news");

    @RegisterExtension
    final Rig rig = new Rig();

    private Tap durable(String name) {
        return rig.tap(ConsumerOptions.from(NEWS).subscription(name, true, false));
    }

    @Test
    void theSizeIsWhatSubscribersHaveNotAcknowledged() {
        rig.send(NEWS, "unheard");
        Tap one = rig.tap(NEWS);
        Tap two = rig.tap(NEWS);
        rig.send(NEWS, "a", "b");
        assertThat(rig.counters(NEWS).queueSize()).isEqualTo(4);

        assertThat(one.drain()).containsExactly("a", "b");
        assertThat(rig.counters(NEWS).queueSize()).isEqualTo(2);
        two.close();

        assertThat(rig.counters(NEWS).queueSize()).isZero();
        assertThat(rig.counters(NEWS).enqueueCount()).isEqualTo(3);
        assertThat(rig.admin().figures().memory().used()).isZero();
    }

    @Test
    void aMessageGoesToJustTheSubscribersThatHaveNotLeft() {
        Random random = new Random(1);
        List<Tap> taps = new ArrayList<>();
        long delivered = 0;
        for (int step = 0; step < 300; step++) {
            int dice = random.nextInt(5);
            if (dice < 2 || taps.isEmpty()) {
                taps.add(rig.tap(NEWS));
            } else if (dice < 4) {
                taps.remove(random.nextInt(taps.size())).close();
            } else {
                rig.send(NEWS, "a");
                taps.forEach(tap -> assertThat(tap.drain()).containsExactly("a"));
                delivered += taps.size();
                assertThat(rig.counters(NEWS).dequeueCount()).isEqualTo(delivered);
            }
        }
    }

    @Test
    void underStrictOrderASubscriberThatKeepsUpSeesWhatOneThatIsBehindSees() {
        rig.policy(NEWS, policy -> policy.strictOrderDispatchPolicy(true));
        Tap quick = durable("quick");
        Tap behind = durable("behind");
        ClientProducer storing = rig.client().createProducer(NEWS);
        List<String> seen = new ArrayList<>();

        for (int i = 0; i < 20; i++) {
            CompletableFuture<Void> stored =
                    storing.sendAsync(rig.message(NEWS, "stored " + i).build());
            rig.send(rig.message(NEWS, "fleeting " + i).persistent(false));
            seen.addAll(quick.drain());
            stored.join();
        }

        await().until(() -> {
            seen.addAll(quick.drain());
            return seen.size() == 40;
        });
        await().until(() -> rig.counters(NEWS).queueSize() == 40);
        assertThat(behind.drain()).isEqualTo(seen);
    }

    @Test
    void underStrictOrderASendThatFailedHoldsUpNoOther() {
        PublishOrder order = new PublishOrder();
        PublishOrder.Turn failing = order.nextTurn(() -> 1);
        PublishOrder.Turn next = order.nextTurn(() -> 2);
        List<Long> delivered = new ArrayList<>();

        next.deliverBy(() -> delivered.add(next.key));
        next.ended(true);
        assertThat(delivered).isEmpty();

        failing.ended(false);
        assertThat(delivered).containsExactly(2L);
    }

    @Test
    void aMessageIsHeldAndStoredOnceHoweverManySubscribe() {
        IntStream.range(0, 10).forEach(i -> durable("s" + i).close());
        rig.send(NEWS, "x".repeat(100_000));

        assertThat(rig.admin().figures().memory().used()).isBetween(100_000L, 110_000L);
        assertThat(rig.admin().figures().storeBytesWritten()).isBetween(100_000L, 110_000L);
    }

    @Test
    void eachDurableSubscriptionKeepsItsOwnPlaceAndSelectorAcrossARestart() {
        Tap quick = durable("quick");
        rig.tap(ConsumerOptions.from(NEWS).subscription("picky", true, false).selector("big"))
                .close();
        rig.send(rig.message(NEWS, "a", Map.of("big", true)));
        rig.send(NEWS, "b");
        rig.send(rig.message(NEWS, "fleeting").persistent(false));
        assertThat(quick.take()).isEqualTo("a");
        rig.restart();
        rig.send(NEWS, "c");

        assertThat(durable("quick").drain()).containsExactly("b", "c");
        assertThat(rig.tap(ConsumerOptions.from(NEWS)
                                .subscription("picky", true, false)
                                .selector("big"))
                        .drain())
                .containsExactly("a");
    }

    @Test
    void changingADurableSubscriptionStartsItAfreshButNotWhileItIsInUse() {
        Tap first = durable("s");
        rig.send(NEWS, "a");
        ConsumerOptions.Builder changed =
                ConsumerOptions.from(NEWS).subscription("s", true, false).selector("TRUE");

        assertRefused(IN_USE, () -> rig.tap(changed));
        assertRefused(IN_USE, () -> rig.client().unsubscribe("s"));
        first.close();
        assertThat(rig.tap(changed).drain()).isEmpty();
        assertRefused(INVALID_DESTINATION, () -> rig.client().unsubscribe("unknown"));
    }

    @Test
    void aSharedSubscriptionSplitsItsMessagesAndEndsWithItsLastConsumer() {
        ConsumerOptions.Builder shared = ConsumerOptions.from(NEWS).subscription("team", false, true);
        Tap one = rig.tap(shared);
        Tap two = rig.tap(shared);
        rig.send(NEWS, "a", "b", "c");

        assertThat(List.of(one.take(), two.take())).containsExactly("a", "b");
        one.close();
        two.close();
        assertThat(rig.tap(shared).drain()).isEmpty();
    }

    @Test
    void noLocalLeavesOutTheConnectionsOwnMessages() {
        Tap tap = rig.tap(ConsumerOptions.from(NEWS).noLocal(true));
        rig.send(NEWS, "own");
        rig.connect(null, null)
                .createProducer(null)
                .send(rig.message(NEWS, "other").build());

        assertThat(tap.drain()).containsExactly("other");
    }

    @Test
    void aDelayedMessageReachesOnlyTheSubscriptionsThatExistedAtTheSend() {
        Tap early = rig.tap(NEWS);
        rig.send(rig.message(NEWS, "a").deliveryTime(rig.now() + 1000));
        Tap late = rig.tap(NEWS);
        rig.advance(ofSeconds(1));

        assertThat(early.drain()).containsExactly("a");
        assertThat(late.drain()).isEmpty();
    }

    @Test
    void aSlowPlainSubscriberLosesNothingWithoutALimit() {
        rig.policy(NEWS, policy -> policy.memoryLimit(10_000));
        Tap slow = rig.tap(NEWS);
        List<String> sent = IntStream.range(0, 3000).mapToObj(Integer::toString).toList();
        sent.forEach(text -> rig.send(NEWS, text));

        assertThat(rig.admin().figures().memory().used()).isLessThanOrEqualTo(7000);
        assertThat(slow.drain()).isEqualTo(sent);
    }

    @Test
    void aPendingLimitKeepsTheNewestAndCountsTheRest() {
        rig.policy(NEWS, policy -> policy.pendingMessageLimit(2));
        List<BrokerEvent.Type> events = new CopyOnWriteArrayList<>();
        rig.admin().listen(event -> events.add(event.type()));
        Tap slow = rig.tap(NEWS);
        Tap durable = durable("safe");
        Stream.of("a", "b", "c", "d")
                .forEach(text -> rig.send(rig.message(NEWS, text).persistent(false)));

        assertThat(slow.drain()).containsExactly("c", "d");
        assertThat(durable.drain()).hasSize(4);
        assertThat(rig.counters(NEWS).droppedCount()).isEqualTo(2);
        assertThat(events).containsOnlyOnce(BrokerEvent.Type.SLOW_CONSUMER);
    }

    @Test
    void anEvictedPersistentMessageIsDeadLettered() {
        rig.policy(NEWS, policy -> policy.pendingMessageLimit(1));
        rig.tap(NEWS);
        rig.send(NEWS, "a", "b");

        await().untilAsserted(() -> assertThat(rig.waiting(queue("DLQ.news"))).containsExactly("a"));
    }

    @Test
    void aBurstOfEvictionsIsDeadLetteredInOrder() {
        rig.policy(NEWS, policy -> policy.pendingMessageLimit(1));
        rig.tap(NEWS);
        List<String> texts =
                IntStream.range(0, 1000).mapToObj(Integer::toString).toList();

        texts.forEach(text -> rig.send(NEWS, text));
        rig.send(NEWS, "kept");

        await().untilAsserted(() -> assertThat(rig.waiting(queue("DLQ.news"))).hasSameSizeAs(texts));
        assertThat(rig.waiting(queue("DLQ.news"))).isEqualTo(texts);
    }

    @Test
    void aRetroactiveSubscriberGetsWhatItsTopicsHaveKept() {
        rig.policy(
                topic("price.>"),
                policy -> policy.subscriptionRecovery(
                        SubscriptionRecovery.builder().maximumSize(1).build()));
        rig.send(topic("price.tea"), "old", "tea");
        rig.send(topic("price.rice"), "rice");

        assertThat(rig.tap(ConsumerOptions.from(topic("price.*")).retroactive(true))
                        .drain())
                .containsExactlyInAnyOrder("tea", "rice");
        assertThat(rig.tap(topic("price.tea")).drain()).isEmpty();
    }

    @Test
    void anAbandonedDurableSubscriptionIsRemoved() {
        rig.settings().offlineDurableSubscriberTimeout(ofDays(7));
        durable("gone").close();
        durable("back").close();
        rig.advance(ofDays(6));
        durable("back").close();
        rig.advance(ofDays(1));
        rig.restart();

        assertThat(rig.admin().subscriptions())
                .map(subscription -> subscription.name().orElseThrow())
                .containsExactly("back");
    }
}
