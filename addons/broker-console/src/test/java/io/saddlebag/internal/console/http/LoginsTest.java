package io.saddlebag.internal.console.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.config.User;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoginsTest {
    private static final InetAddress HERE = InetAddress.getLoopbackAddress();

    private Instant now = Instant.EPOCH;
    private final Logins logins = new Logins(List.of(User.of("olga", "right")), () -> now);

    @Test
    void tenWrongPasswordsShutPasswordsOutForAMinuteButNotTheToken() {
        for (int i = 0; i < 10; i++) {
            assertThatThrownBy(() -> logins.logIn(HERE, "olga", "wrong")).hasMessageContaining("is wrong");
        }

        assertThatThrownBy(() -> logins.logIn(HERE, "olga", "right")).hasMessageContaining("Too many");
        assertThat(logins.identify(HERE, "Bearer " + logins.linkToken()).loggedIn())
                .isTrue();
        now = now.plusSeconds(61);
        assertThat(logins.logIn(HERE, "olga", "right")).isNotBlank();
    }

    @Test
    void aLoginEndsAfterTwelveIdleHours() {
        String bearer = "Bearer " + logins.logIn(HERE, "olga", "right");
        for (int i = 0; i < 2; i++) {
            now = now.plus(Duration.ofHours(11));
            assertThat(logins.identify(HERE, bearer).user()).isEqualTo("olga");
        }

        now = now.plus(Duration.ofHours(13));

        assertThatThrownBy(() -> logins.identify(HERE, bearer)).hasMessageContaining("has ended");
    }
}
