package io.saddlebag.config;

import static io.saddlebag.config.Address.queue;
import static io.saddlebag.config.Address.topic;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    @ParameterizedTest
    @CsvSource({"P.A.C, P.*.C", "P.A.B, P.A.>", "P.B, P.*", "P.A, P.A", "P.B.D, P.>", "P, P.>", "Q, >"})
    void theClosestPatternWinsInAnyOrder(String name, String winner) {
        List<String> patterns = List.of(">", "P.>", "P.*", "P.A.>", "P.*.C", "P.A");
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            List<String> shuffled = new ArrayList<>(patterns);
            Collections.shuffle(shuffled, random);
            BrokerSettings.Builder broker = BrokerSettings.builder();
            shuffled.forEach(pattern -> broker.policy(limited(pattern, patterns.indexOf(pattern) + 1)));

            assertThat(broker.build().policyFor(queue(name)).memoryLimit()).hasValue(patterns.indexOf(winner) + 1);
        }
    }

    @Test
    void ofTwoEqualPatternsTheFirstWins() {
        BrokerSettings settings = BrokerSettings.builder()
                .policy(limited("a.>", 1))
                .policy(limited("a.>", 2))
                .build();

        assertThat(settings.policyFor(queue("a.b")).memoryLimit()).hasValue(1);
    }

    @Test
    void anEntryInheritsFromWiderOnesButNotUnderActiveMqDefaults() {
        PolicyEntry narrow =
                PolicyEntry.builder(queue("a")).producerFlowControl(false).build();
        BrokerSettings.Builder broker =
                BrokerSettings.builder().policy(limited(">", 7)).policy(narrow);

        assertThat(broker.build().policyFor(queue("a")).memoryLimit()).hasValue(7);
        DestinationPolicy alone = broker.activeMqDefaults().build().policyFor(queue("a"));
        assertThat(alone.memoryLimit()).isEmpty();
        assertThat(alone.producerFlowControl()).isFalse();
    }

    @Test
    void destinationsThatMatchTheSameEntriesShareAPolicy() {
        BrokerSettings settings =
                BrokerSettings.builder().policy(limited("a.>", 1)).build();

        assertThat(settings.policyFor(queue("a.x"))).isSameAs(settings.policyFor(queue("a.y")));
        assertThat(settings.policyFor(topic("a.x"))).isSameAs(settings.policyFor(queue("b")));
    }

    @Test
    void temporaryDestinationsTakeOnlyTheirOwnEntries() {
        BrokerSettings settings = BrokerSettings.builder()
                .policy(limited(">", 1))
                .policy(PolicyEntry.builder(Address.parse("temp-topic://>"))
                        .memoryLimit(2)
                        .build())
                .build();

        assertThat(settings.policyFor(Address.parse("temp-queue://x")).memoryLimit())
                .isEmpty();
        assertThat(settings.policyFor(Address.parse("temp-topic://x")).memoryLimit())
                .hasValue(2);
    }

    @Test
    void theRedeliveryPluginIsChosenApartFromThePolicyEntries() {
        RedeliveryPolicy orders =
                RedeliveryPolicy.builder().maximumRedeliveries(10).build();
        BrokerSettings settings = BrokerSettings.builder()
                .activeMqDefaults()
                .policy(limited(">", 7))
                .redeliveryPlugin(RedeliveryPolicy.defaults())
                .redeliveryPlugin(queue("orders.>"), orders)
                .build();

        assertThat(settings.policyFor(queue("orders.new")).redeliveryPlugin()).contains(orders);
        assertThat(settings.policyFor(queue("orders.new")).memoryLimit()).hasValue(7);
        assertThat(settings.policyFor(queue("other")).redeliveryPlugin()).contains(RedeliveryPolicy.defaults());
    }

    @Test
    void aJournalIsChosenAsAPolicyIs() {
        MultiJournalSettings.Entry rest = MultiJournalSettings.Entry.builder().build();
        MultiJournalSettings.Entry meters =
                rest.toBuilder().pattern(queue("meter.>")).build();
        MultiJournalSettings journals =
                MultiJournalSettings.builder().entry(rest).entry(meters).build();

        assertThat(journals.entryFor(queue("meter.1"))).contains(meters);
        assertThat(journals.entryFor(topic("meter.1"))).contains(rest);
    }

    private static PolicyEntry limited(String pattern, long limit) {
        return PolicyEntry.builder(queue(pattern)).memoryLimit(limit).build();
    }
}
