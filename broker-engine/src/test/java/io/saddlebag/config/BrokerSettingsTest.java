package io.saddlebag.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerSettingsTest {
    @Test
    void activeMqDefaultsChangeTheDocumentedSettings() {
        BrokerSettings ours = BrokerSettings.builder().build();
        BrokerSettings theirs =
                ours.toBuilder().activeMqDefaults().build().toBuilder().build();

        assertThat(differences(ours))
                .containsExactly(1000L, true, 30_000L, "queue://DLQ.a", true, 1L << 31, false, false, "io.saddlebag");
        assertThat(differences(theirs))
                .containsExactly(
                        30_000L, false, 0L, "queue://ActiveMQ.DLQ", false, 1L << 30, true, true, "org.apache.activemq");
        assertThat(theirs.usage().memoryLimit().resolve(1000)).isEqualTo(700);
    }

    @ParameterizedTest
    @CsvSource({"orders-1.eu, orders-1.eu", ".., %2e%2e", "../a, %2e.%2fa", "a:b\\c, a%3ab%5cc", "å, %c3%a5"})
    void aNameNeverLeavesTheDataDirectory(String name, String folder) {
        assertThat(BrokerSettings.builder().name(name).build().dataDirectory())
                .isEqualTo(Path.of("saddlebag-data", folder).toAbsolutePath());
    }

    @Test
    void aRefusalNamesTheSettingItsValueAndWhatIsAllowed() {
        assertThatThrownBy(() -> PolicyEntry.defaultEntry().cursorMemoryHighWaterMark(170))
                .hasMessage("cursorMemoryHighWaterMark is '170', but must be from 1 to 100");
        assertThatThrownBy(() -> BrokerSettings.builder().expireMessagesPeriod(Duration.ofMillis(-5)))
                .hasMessage("expireMessagesPeriod is -5 ms, but must be from zero to 100 years");
        assertThatThrownBy(() -> BrokerSettings.builder().destination(Address.queue("a.>")))
                .hasMessageContainingAll("a.>", "without wildcards");
        assertThatThrownBy(() -> DiscardingDlq.builder().dropOnly("*"))
                .hasMessageContainingAll("dropOnly", "regular expression");
    }

    @Test
    void builtSettingsDoNotFollowTheirBuilder() {
        BrokerSettings.Builder builder = BrokerSettings.builder();
        BrokerSettings before = builder.build();
        builder.destination(Address.queue("a"));

        assertThat(before.destinations()).isEmpty();
    }

    @Test
    void passwordsCanBeTestedButAreNeverShown() {
        User user = User.of("ann", "secret", "admins");

        assertThat(Stream.of("secret", "secre", "", null).map(user::hasPassword))
                .containsExactly(true, false, false, false);
        assertThat(user + " " + TransportConnector.of("a", URI.create("ssl://u:secret@localhost:1?keyPassword=secret")))
                .doesNotContain("secret");
    }

    private static List<Object> differences(BrokerSettings settings) {
        DestinationPolicy policy = settings.policyFor(Address.queue("a"));
        return List.of(
                policy.expireMessagesPeriod().toMillis(),
                policy.prioritizedMessages(),
                policy.sendFailIfNoSpaceAfterTimeout().toMillis(),
                policy.deadLetterStrategy()
                        .destinationFor(Address.queue("a"), null, null)
                        .orElseThrow()
                        .toString(),
                policy.deadLetterStrategy().keeps(false, false),
                settings.usage().memoryLimit().resolve(8L << 30),
                settings.useJmx(),
                settings.advisorySupport(),
                settings.jmxDomain());
    }
}
