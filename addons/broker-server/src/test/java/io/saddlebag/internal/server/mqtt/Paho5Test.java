package io.saddlebag.internal.server.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.PropertyMap;
import io.saddlebag.internal.server.Sockets;
import io.saddlebag.internal.server.TestServer;
import io.saddlebag.internal.time.SteppedTimer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.paho.mqttv5.client.IMqttMessageListener;
import org.eclipse.paho.mqttv5.client.MqttAsyncClient;
import org.eclipse.paho.mqttv5.client.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.MqttSubscription;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;
import org.eclipse.paho.mqttv5.common.packet.UserProperty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MQTT 5, with Eclipse Paho. */
class Paho5Test {
    @RegisterExtension
    final Sockets sockets = new Sockets();

    private final SteppedTimer timer = new SteppedTimer(Instant.parse("2030-01-01T00:00:00Z"));
    private final TestServer server = sockets.add(TestServer.start(timer, settings -> {}, "mqtt", "ws"));
    private final BlockingQueue<MqttMessage> arrivals = new LinkedBlockingQueue<>();

    private MqttAsyncClient connect(String connector) throws Exception {
        MqttAsyncClient client = new MqttAsyncClient(
                server.uri(connector).toString().replace("mqtt:", "tcp:"), "five", new MemoryPersistence());
        sockets.add(() -> {
            client.disconnectForcibly(0, 1, false);
            client.close(true);
        });
        client.connect().waitForCompletion();
        return client;
    }

    private void subscribe(MqttAsyncClient client, MqttSubscription subscription) throws Exception {
        MqttProperties identified = new MqttProperties();
        identified.setSubscriptionIdentifier(42);
        identified.setSubscriptionIdentifiers(List.of(42));
        IMqttMessageListener listener = (topic, message) -> arrivals.add(message);
        client.subscribe(new MqttSubscription[] {subscription}, null, null, listener, identified)
                .waitForCompletion();
    }

    private MqttMessage next() throws InterruptedException {
        return arrivals.poll(TestServer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mqtt", "ws"})
    void passesPropertiesOnUnchangedAndShowsThemToOtherProtocols(String connector) throws Exception {
        server.admin().createDestination(Address.queue("Consumer.A.VirtualTopic.t"));
        MqttAsyncClient client = connect(connector);
        MqttProperties sent = new MqttProperties();
        sent.setContentType("text/plain");
        sent.setResponseTopic("answers/1");
        sent.setCorrelationData("id-1".getBytes(StandardCharsets.UTF_8));
        sent.setMessageExpiryInterval(60L);
        sent.setUserProperties(List.of(new UserProperty("tag", "a"), new UserProperty("tag", "b")));
        client.publish("VirtualTopic/t", new MqttMessage(new byte[] {1}, 2, true, sent))
                .waitForCompletion();

        timer.advance(Duration.ofSeconds(15));
        subscribe(client, new MqttSubscription("VirtualTopic/t", 2));
        MqttProperties received = next().getProperties();
        assertThat(received)
                .usingRecursiveComparison()
                .comparingOnlyFields("contentType", "responseTopic", "correlationData", "userProperties")
                .isEqualTo(sent);
        assertThat(received.getMessageExpiryInterval()).isEqualTo(45);
        assertThat(received.getSubscriptionIdentifiers()).containsExactly(42);

        Envelope message = server.take("Consumer.A.VirtualTopic.t");
        assertThat(List.of(message.persistent(), message.replyTo(), message.correlationId()))
                .isEqualTo(List.of(true, Address.topic("answers.1"), "id-1"));
        assertThat(message.properties().toMap())
                .contains(
                        entry("tag", "b"),
                        entry("content-type", "text/plain"),
                        entry("ActiveMQ.MQTT.QoS", 2),
                        entry("ActiveMQ.Retain", true));
    }

    @Test
    void leavesOutItsOwnMessagesAndTranslatesThoseOfOtherProtocols() throws Exception {
        MqttAsyncClient client = connect("mqtt");
        MqttSubscription subscription = new MqttSubscription("t", 2);
        subscription.setNoLocal(true);
        subscribe(client, subscription);
        client.publish("t", new byte[] {1}, 1, false).waitForCompletion();
        server.send(
                Address.topic("t"),
                message -> message.body(new Body.Text("\u00e9"))
                        .correlationId("c")
                        .properties(PropertyMap.of(Map.of("n", 1))));

        MqttMessage message = next();
        assertThat(message.getPayload()).asString(StandardCharsets.UTF_8).isEqualTo("\u00e9");
        assertThat(message.getQos()).isOne();
        assertThat(message.getProperties().getUserProperties()).containsExactly(new UserProperty("n", "1"));
        assertThat(message.getProperties().getCorrelationData()).containsExactly('c');
    }
}
