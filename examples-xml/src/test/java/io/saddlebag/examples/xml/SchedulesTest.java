package io.saddlebag.examples.xml;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.test.BrokerSpringTestSupport;
import java.time.Duration;
import java.time.Instant;
import org.apache.camel.builder.AdviceWith;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchedulesTest extends BrokerSpringTestSupport {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    SchedulesTest() {
        super("schedules.xml");
        broker.startingAt(NOON);
        testConfiguration().withUseAdviceWith(true);
    }

    @BeforeEach
    void standInForTheTimer() throws Exception {
        AdviceWith.adviceWith(context, "start", route -> route.replaceFromWith("direct:start"));
        context.start();
    }

    @Test
    void eachReminderComesAtItsTime() {
        template.sendBody("direct:start", null);

        broker.advance(ofMinutes(2));

        assertThat(broker.assertQueue("done").messages())
                .extracting(message -> Duration.between(NOON, message.arrival()).toSeconds() + " s: "
                        + message.body().orElseThrow())
                .containsExactly(
                        "5 s: Saddle up",
                        "10 s: Check the girth",
                        "12 s: Check the girth",
                        "14 s: Check the girth",
                        "60 s: Water the horse",
                        "120 s: Water the horse");
    }

    @Test
    void jobsSurviveACrashAndASecondStartAddsNone() {
        template.sendBody("direct:start", null);
        broker.crash();
        assertThat(broker.admin().schedules().count()).isEqualTo(3);

        template.sendBody("direct:start", null);
        broker.advance(ofHours(1));

        broker.assertQueue("done").hasSize(1 + 3 + 60);
    }
}
