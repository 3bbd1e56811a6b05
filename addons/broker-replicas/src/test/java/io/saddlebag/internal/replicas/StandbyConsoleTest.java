package io.saddlebag.internal.replicas;

import static io.saddlebag.internal.replicas.ReplicaSet.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import io.saddlebag.admin.DeadLetter;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.config.Address;
import io.saddlebag.config.ConsoleSettings;
import io.saddlebag.config.User;
import io.saddlebag.support.Ports;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StandbyConsoleTest {
    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void aStandbysConsoleShowsAndChangesTheOwnersBroker(@TempDir Path directory) throws IOException {
        try (ReplicaSet replicas = new ReplicaSet(directory)) {
            ConsoleSettings there = console();
            Broker owner = replicas.start(settings -> settings.console(there));
            ConsoleSettings here = console();
            Broker standby = replicas.start(settings -> settings.console(here));
            for (int i = 0; i < 60; i++) {
                owner.admin()
                        .send(Address.queue("dead"), NewMessage.text("hello").property(DeadLetter.ORIGIN, "queue://q"));
            }
            String name = "\"replica\":\"" + standby.name() + "\"";

            assertThat(ask(here, "health", null)).contains("\"status\":\"UP\"", "\"state\":\"STANDBY\"");
            assertThat(ask(here, "api/v1/overview", null))
                    .contains(name, "\"owner\":\"" + owner.name() + "\"", "\"queueSize\":60");
            assertThat(ask(here, "api/v1/messages?destination=dead", null)).contains("hello");
            assertThat(ask(here, "metrics", null))
                    .contains("saddlebag_standby{")
                    .doesNotContain("saddlebag_messages{");
            assertThat(ask(there, "metrics", null)).contains("saddlebag_messages{");
            try (JMSContext context = standby.connectionFactory().createContext()) {
                context.createConsumer(context.createQueue("orders"));
                assertThat(ask(there, "api/v1/consumers", null)).contains(name);
                assertThat(ask(here, "api/v1/flow", null)).contains("queue://dead");
            }

            // One replica cancels what another began.
            ask(here, "api/v1/reissue", "{\"destination\":\"dead\",\"all\":true,\"rate\":1}");
            await(() -> {
                ask(there, "api/v1/reissues/cancel", "{\"id\":\"1\"}");
                return ask(here, "api/v1/reissues", null).contains("\"ended\":true,\"cancelled\":true");
            });
        }
    }

    private static ConsoleSettings console() throws IOException {
        return ConsoleSettings.builder()
                .port(Ports.free())
                .user(User.of("olga", "secret"))
                .build();
    }

    private String ask(ConsoleSettings console, String path, String json) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + console.port() + "/" + path))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString("olga:secret".getBytes(UTF_8)));
        if (json != null) {
            request.header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(json));
        }
        HttpResponse<String> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
        return response.body();
    }
}
