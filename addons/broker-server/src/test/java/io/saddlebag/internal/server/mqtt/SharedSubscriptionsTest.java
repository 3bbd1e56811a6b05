package io.saddlebag.internal.server.mqtt;

import static io.saddlebag.config.Address.topic;
import static io.saddlebag.internal.server.TestServer.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.saddlebag.admin.DestinationFigures;
import io.saddlebag.config.AuthorizationEntry;
import io.saddlebag.config.RedeliveryPolicy;
import io.saddlebag.config.SecuritySettings;
import io.saddlebag.config.User;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.IdSource;
import io.saddlebag.internal.server.Sockets;
import io.saddlebag.internal.server.TestServer;
import io.saddlebag.internal.time.SteppedTimer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.paho.mqttv5.client.IMqttMessageListener;
import org.eclipse.paho.mqttv5.client.MqttAsyncClient;
import org.eclipse.paho.mqttv5.client.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.common.MqttSubscription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedSubscriptionsTest {
    private static final String JOBS = "$share/workers/jobs/+";

    @RegisterExtension
    final Sockets sockets = new Sockets();

    private TestServer server;

    private MqttSocket connect(MqttMessageBuilders.ConnectBuilder hello) throws IOException {
        MqttSocket client = sockets.add(new MqttSocket(server.port("mqtt")));
        assertThat(client.connect(hello).variableHeader().connectReturnCode().byteValue())
                .isZero();
        return client;
    }

    private MqttSocket connect(String clientId, int expirySeconds) throws IOException {
        return connect(MqttSocket.hello(clientId, MqttProperties.SESSION_EXPIRY_INTERVAL, expirySeconds));
    }

    private List<String> paho(String clientId, String filter) throws Exception {
        MqttAsyncClient client =
                new MqttAsyncClient("tcp://127.0.0.1:" + server.port("mqtt"), clientId, new MemoryPersistence());
        sockets.add(() -> {
            client.disconnectForcibly(0, 1, false);
            client.close(true);
        });
        client.connect().waitForCompletion();
        List<String> arrivals = new CopyOnWriteArrayList<>();
        IMqttMessageListener listener = (topic, message) -> arrivals.add(new String(message.getPayload(), UTF_8));
        var identified = new org.eclipse.paho.mqttv5.common.packet.MqttProperties();
        identified.setSubscriptionIdentifier(1);
        identified.setSubscriptionIdentifiers(List.of(1));
        client.subscribe(new MqttSubscription[] {new MqttSubscription(filter, 1)}, null, null, listener, identified)
                .waitForCompletion();
        return arrivals;
    }

    @Test
    void eachGroupGetsEachMessageOnceAndNoRetainedOne() throws Exception {
        server = sockets.add(TestServer.start("mqtt"));
        MqttSocket publisher = connect("publisher", 0);
        publisher.publish("jobs/a", "retained", 1, 1, true);
        publisher.expect(MqttMessageType.PUBACK, 1);
        List<String> one = paho("one", JOBS);
        List<String> two = paho("two", JOBS);
        List<String> audit = paho("three", "$share/audit/jobs/+");

        List<String> jobs = IntStream.range(0, 40).mapToObj(Integer::toString).toList();
        for (String job : jobs) {
            publisher.publish("jobs/a", job, 0, 0, false);
        }

        eventually().until(() -> one.size() + two.size() + audit.size() >= 80);
        assertThat(audit).isEqualTo(jobs);
        assertThat(Stream.concat(one.stream(), two.stream())).containsExactlyInAnyOrderElementsOf(jobs);
        assertThat(List.of(one, two)).noneMatch(List::isEmpty);
    }

    @Test
    void aBurstIsDealtEvenlyAndNothingWaitsForAMemberThatIsFull() throws Exception {
        server = sockets.add(TestServer.start("mqtt"));
        connect(MqttSocket.hello("full", MqttProperties.RECEIVE_MAXIMUM, 1)).subscribe(JOBS, 1);
        List<List<String>> members = List.of(paho("one", JOBS), paho("two", JOBS), paho("three", JOBS));
        eventually().until(() -> {
            server.send(topic("jobs.a"), "warm-up");
            return members.stream().noneMatch(List::isEmpty);
        });

        try (Client client = server.host().connectAsBroker("test")) {
            ClientProducer producer = client.createProducer(topic("jobs.a"));
            Transaction burst = client.begin();
            IdSource ids = new IdSource();
            for (int i = 0; i < 60; i++) {
                burst.send(
                        producer,
                        Envelope.builder(ids.next(), topic("jobs.a"))
                                .body(new Body.Text("job"))
                                .build());
            }
            burst.commit();
        }

        eventually()
                .untilAsserted(() -> assertThat(members.stream()
                                .map(got -> Collections.frequency(got, "job"))
                                .toList())
                        .allMatch(count -> count >= 17 && count <= 23)
                        .satisfies(counts -> assertThat(
                                        counts.stream().mapToInt(count -> count).sum())
                                .isBetween(59, 60)));
    }

    @Test
    void whatAMemberLeavesUnansweredGoesToAnotherAndTheLastEndsIt() throws Exception {
        server = sockets.add(TestServer.start("mqtt"));
        MqttSocket lasting = connect("lasting", 60);
        assertThat(lasting.subscribe(JOBS, 2)).isOne();
        server.send(topic("jobs.a"), "job");
        lasting.publication();
        MqttSocket passing = connect("passing", 0);
        passing.subscribe(JOBS, 0);

        lasting.close();
        assertThat(passing.publication().text()).isEqualTo("job");
        passing.disconnect();
        assertThat(server.admin().subscriptions()).hasSize(1);

        MqttSocket back = connect("lasting", 60);
        back.write(MqttMessageBuilders.unsubscribe()
                .messageId(2)
                .addTopicFilter(JOBS)
                .build());
        back.expect(MqttMessageType.UNSUBACK, 2);
        assertThat(server.admin().subscriptions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {JOBS, "jobs/+"})
    void aRefusedMessageIsNotSentAgainEvenByTheRedeliveryPlugin(String filter) throws Exception {
        server = sockets.add(
                TestServer.start(settings -> settings.redeliveryPlugin(RedeliveryPolicy.defaults()), "mqtt"));
        MqttSocket client = connect("c", 60);
        client.subscribe(filter, 1);
        server.send(topic("jobs.a"), "job");

        client.write(Packets.reply(MqttMessageType.PUBACK, client.publication().packetId(), (byte) 0x80));
        client.ping();

        assertThat(server.admin().destinations())
                .filteredOn(DestinationFigures::isDeadLetterQueue)
                .extracting(queue -> queue.counters().queueSize())
                .containsExactly(1L);
    }

    @Test
    void itLastsAsLongAsAMembersSessionEvenThroughACrash(@TempDir Path data) throws Exception {
        SteppedTimer timer = new SteppedTimer(Instant.parse("2030-01-01T00:00:00Z"));
        server = sockets.add(TestServer.start(timer, TestServer.storedIn(data), "mqtt"));
        MqttSocket lasting = connect("lasting", 60);
        lasting.subscribe(JOBS, 1);
        lasting.disconnect();
        connect("passing", 0).subscribe("$share/passing/other", 1);
        server.send(topic("jobs.a"), "job");

        server.crash();

        assertThat(server.admin().subscriptions())
                .singleElement()
                .satisfies(left -> assertThat(left.name()).contains(JOBS));
        MqttSocket back = connect("lasting", 60);
        assertThat(back.publication().text()).isEqualTo("job");
        back.disconnect();
        timer.advance(Duration.ofSeconds(61));
        eventually().until(() -> server.admin().subscriptions().isEmpty());
    }

    @Test
    void anyReaderOfTheTopicMayJoinAndNobodyElse() throws Exception {
        SecuritySettings security = SecuritySettings.builder()
                .user(User.of("one", "secret", "workers"))
                .user(User.of("two", "secret", "workers"))
                .user(User.of("guest", "secret", "guests"))
                .authorizationEntry(AuthorizationEntry.builder(topic("jobs.>"))
                        .read("workers")
                        .build())
                .build();
        server = sockets.add(TestServer.start(settings -> settings.security(security), "mqtt"));
        for (String user : List.of("one", "two", "guest")) {
            MqttSocket client = connect(MqttSocket.hello(user).username(user).password("secret".getBytes(UTF_8)));
            assertThat(client.subscribe(JOBS, 1)).as(user).isEqualTo(user.equals("guest") ? 0x87 : 1);
        }
    }

    @Test
    void badFiltersAreRefusedAndNoLocalEndsTheConnection() throws Exception {
        server = sockets.add(TestServer.start("mqtt"));
        MqttSocket client = connect("c", 0);
        for (String filter :
                List.of("$share/", "$share//a", "$share/g/", "$share/g+/a", "$share/#/a", "$share/g/#/a")) {
            assertThat(client.subscribe(filter, 1)).as(filter).isEqualTo(0x8F);
        }
        assertThat(server.admin().subscriptions()).isEmpty();

        client.write(MqttMessageBuilders.subscribe()
                .messageId(1)
                .addSubscription(
                        JOBS,
                        new MqttSubscriptionOption(
                                MqttQoS.AT_LEAST_ONCE,
                                true,
                                false,
                                MqttSubscriptionOption.RetainedHandlingPolicy.SEND_AT_SUBSCRIBE))
                .build());
        assertThat(client.disconnectReason()).isEqualTo(Packets.PROTOCOL_ERROR);
    }
}
