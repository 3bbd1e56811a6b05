package io.saddlebag.internal.server.net;

import static io.saddlebag.internal.server.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.Address;
import io.saddlebag.internal.server.Sockets;
import io.saddlebag.internal.server.StompSocket;
import io.saddlebag.internal.server.TestServer;
import io.saddlebag.internal.server.amqp.AmqpProtocol;
import io.saddlebag.internal.server.mqtt.MqttProtocol;
import io.saddlebag.internal.server.openwire.OpenWireProtocol;
import io.saddlebag.internal.server.stomp.StompProtocol;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real sockets, on listeners whose budgets are those of a very small heap. */
class BudgetsTest {
    private static final long PATIENCE = TestServer.PATIENCE.toMillis();
    private static final String LARGE = "x".repeat(100_000);
    private static final Address QUEUE = Address.queue("q");

    @RegisterExtension
    final Sockets sockets = new Sockets();

    private final Budgets budgets = Budgets.forHeap(400_000);
    private TestServer server;
    private int port;

    private void start(String connector) {
        server = sockets.add(TestServer.start(connector));
        List<Protocol> protocols =
                List.of(new OpenWireProtocol(), new AmqpProtocol(), new StompProtocol(), new MqttProtocol());
        Listeners listeners = sockets.add(Listeners.start(server.host(), protocols, budgets));
        port = listeners.uris().values().iterator().next().getPort();
    }

    private StompSocket stomp() throws IOException {
        return sockets.add(new StompSocket(port)).connect();
    }

    private Socket socket(String hex) throws IOException {
        Socket socket = sockets.add(new Socket(InetAddress.getLoopbackAddress(), port));
        socket.setSoTimeout((int) PATIENCE);
        socket.getOutputStream().write(HexFormat.of().parseHex(hex));
        return socket;
    }

    private Session session(String scheme, int mode) throws JMSException {
        String url = scheme + "://127.0.0.1:" + port;
        Connection connection =
                sockets.add((scheme.equals("amqp") ? new JmsConnectionFactory(url) : new ActiveMQConnectionFactory(url))
                        .createConnection());
        connection.start();
        return connection.createSession(false, mode);
    }

    private void fill(int count) {
        for (int i = 0; i < count; i++) {
            server.send(QUEUE, LARGE);
        }
    }

    private void assertInFlightStays(long count) {
        eventually()
                .during(Duration.ofMillis(50))
                .until(() -> server.counters(QUEUE).inFlightCount() == count);
    }

    @Test
    void largeMessagesWaitForRoomWhileSmallOnesPassAndNobodyIsDropped() throws IOException {
        start("stomp?socketBufferSize=8192");
        String huge = LARGE.repeat(20);
        StompSocket slow = stomp();
        slow.subscribe("/topic/t");
        server.send(Address.topic("t"), huge);
        eventually().until(budgets.output()::isFull);

        StompSocket leaving = stomp();
        leaving.subscribe("q");
        fill(1);
        assertInFlightStays(1);
        leaving.close();
        assertInFlightStays(0);

        StompSocket waiting = stomp();
        waiting.subscribe("q");
        assertInFlightStays(1);
        StompSocket browsing = stomp();
        server.send(Address.queue("browsed"), LARGE);
        browsing.subscribe("browsed", "browser:true");
        StompSocket small = stomp();
        small.subscribe("small");
        small.write("SEND", "passes", "destination:small");
        assertThat(small.message().body()).isEqualTo("passes");

        assertThat(slow.message().body()).hasSameSizeAs(huge);
        StompSocket.Frame message = waiting.message();
        assertThat(message.body()).hasSameSizeAs(LARGE);
        assertThat(message.header("redelivered")).isNotEqualTo("true");
        assertThat(browsing.message().body()).hasSameSizeAs(LARGE);
        eventually().until(() -> !budgets.output().isFull());
    }

    @Test
    void aSubscriberThatOnlySendsHeartbeatsMakesWayForThoseWhoWait() throws IOException {
        start("stomp?socketBufferSize=8192&soWriteTimeout=4000");
        StompSocket deaf = stomp();
        deaf.subscribe("/topic/t");
        server.send(Address.topic("t"), LARGE.repeat(20));
        eventually().until(budgets.output()::isFull);

        StompSocket waiting = stomp();
        waiting.subscribe("q");
        fill(1);
        eventually().until(() -> {
            try {
                deaf.write(new byte[] {'\n'});
            } catch (IOException closed) {
                // As it should be, in the end.
            }
            return server.counters(QUEUE).queueSize() == 0;
        });
        assertThat(waiting.message().body()).hasSameSizeAs(LARGE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "amqp"})
    void aJmsConsumerWaitsForRoom(String scheme) throws JMSException {
        start(scheme);
        Session session = session(scheme, Session.AUTO_ACKNOWLEDGE);
        MessageConsumer consumer = session.createConsumer(session.createQueue("q"));
        budgets.output().charge(budgets.limit());
        fill(3);
        assertInFlightStays(1);

        budgets.output().release(budgets.limit());
        for (int i = 0; i < 3; i++) {
            assertThat(consumer.receive(PATIENCE)).isNotNull();
        }
    }

    @Test
    void stalledFramesMakeWayForANewOne() throws IOException {
        start("stomp");
        List<StompSocket> stalled = new ArrayList<>();
        for (int i = 1; i <= 3; i++) {
            StompSocket client = stomp();
            stalled.add(client);
            client.write(("SEND\ndestination:q\n\n" + "x".repeat(40_000)).getBytes(StandardCharsets.UTF_8));
            long held = i * 40_000L;
            eventually().until(() -> budgets.inputBytes().sum() > held);
        }

        stomp().send("other", LARGE.repeat(5));

        assertThat(stalled.get(0).lastError()).contains("taking too long to arrive");
        stalled.get(2).write(new byte[1]);
        assertThat(server.take("q").body().size()).isGreaterThanOrEqualTo(40_000);
    }

    static Stream<Arguments> unfinishedFrames() {
        String filling = "61".repeat(60_000);
        return Stream.of(
                Arguments.of("stomp", hex("CONNECT\n\n") + filling),
                Arguments.of("mqtt", "10a08d06" + filling),
                Arguments.of("ws", "82feffff00000000" + filling));
    }

    private Socket stall(String scheme, String part) throws IOException {
        if (!scheme.equals("ws")) {
            return socket(part);
        }
        Socket socket = socket(hex("""
                GET / HTTP/1.1
                Host: localhost
                Connection: Upgrade
                Upgrade: websocket
                Sec-WebSocket-Version: 13
                Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==

                """.replace("\n", "\r\n")));
        assertThat(socket.getInputStream().readNBytes(12)).asString().endsWith("101");
        socket.getOutputStream().write(HexFormat.of().parseHex(part));
        return socket;
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String amqpFrame(String body) {
        return "%08x02000000%s".formatted(8 + body.length() / 2, body);
    }

    @Test
    void unfinishedAmqpMessagesAreCounted() throws IOException {
        start("amqp");
        String part = "414d515000010000"
                + amqpFrame("005310c00401a10161") // open
                + amqpFrame("005311c00704404352645264") // begin
                + amqpFrame("005312c0150aa101614342404040005329c00401a10171404043") // attach, to send to q
                + amqpFrame("005314c009064343a00101434241" + "61".repeat(15_000))
                        .repeat(4); // transfer, with more
        List<Socket> clients = List.of(socket(part), socket(part), socket(part));

        List<CompletableFuture<String>> answers = clients.stream()
                .map(client -> CompletableFuture.supplyAsync(() -> answer(client), task -> new Thread(task).start()))
                .toList();

        assertThat((String) CompletableFuture.anyOf(answers.toArray(CompletableFuture<?>[]::new))
                        .join())
                .contains("taking too long to arrive");
    }

    @Test
    void aMessageThatAnAmqpSessionHasNoWindowForIsCharged() throws IOException {
        start("amqp");
        fill(1);
        Socket client = socket("414d515000010000"
                + amqpFrame("005310c00401a10161") // open
                + amqpFrame("005311c006044043435264") // begin, with no incoming window
                + amqpFrame("005312c01106a1016143414040005328c00401a10171") // attach, to receive from q
                + amqpFrame("005313c00b0752014343526443435201")); // flow, with one credit and no window
        eventually().during(Duration.ofMillis(50)).until(budgets.output()::isFull);

        client.close();
        eventually().until(() -> !budgets.output().isFull());
    }

    /** All that the broker says before it closes. */
    private static String answer(Socket socket) {
        try {
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unfinishedFrames")
    void stalledFramesBeforeTheLoginAreCounted(String scheme, String part) throws IOException {
        start(scheme + "?connectAttemptTimeout=600000");
        Socket first = stall(scheme, part);
        eventually().until(() -> budgets.inputBytes().sum() > 50_000);
        stall(scheme, part);
        stall(scheme, part);

        first.getInputStream().readAllBytes();
        eventually().until(() -> budgets.inputBytes().sum() < 130_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "amqp"})
    void aJmsConsumersPrefetchIsBoundInBytes(String scheme) throws JMSException {
        start(scheme + "?maxPrefetchBytes=1");
        fill(5);
        Session session = session(scheme, Session.AUTO_ACKNOWLEDGE);
        MessageConsumer consumer = session.createConsumer(session.createQueue("q"));
        assertInFlightStays(1);

        for (int i = 0; i < 5; i++) {
            assertThat(consumer.receive(PATIENCE)).isNotNull();
        }
    }

    @Test
    void aConsumerThatWantsMoreBeforeItAcknowledgesGoesOn() throws JMSException, IOException {
        // All at once, since each takes 2 s.
        List<MessageConsumer> consumers = new ArrayList<>();
        List<TestServer> servers = new ArrayList<>();
        for (String scheme : List.of("tcp", "amqp", "stomp")) {
            start(scheme + "?maxPrefetchBytes=1");
            servers.add(server);
            fill(2);
            if (!scheme.equals("stomp")) {
                Session session = session(scheme, Session.CLIENT_ACKNOWLEDGE);
                consumers.add(session.createConsumer(session.createQueue("q")));
            }
        }
        StompSocket stomp = stomp();
        stomp.subscribe("q", "ack:client");

        stomp.message();
        stomp.acknowledge(stomp.message());
        for (MessageConsumer consumer : consumers) {
            assertThat(consumer.receive(PATIENCE)).isNotNull();
            consumer.receive(PATIENCE).acknowledge();
        }
        for (TestServer each : servers) {
            eventually().until(() -> each.counters(QUEUE).queueSize() == 0);
        }
    }

    @Test
    void aSubscriberThatSavesUpAcknowledgementsIsReminded() throws JMSException {
        start("tcp?maxPrefetchBytes=1");
        Session session = session("tcp", Session.DUPS_OK_ACKNOWLEDGE);
        MessageConsumer consumer = session.createConsumer(session.createTopic("t"));
        for (int i = 0; i < 3; i++) {
            server.send(Address.topic("t"), "text");
            assertThat(consumer.receive(PATIENCE)).isNotNull();
        }
    }

    @Test
    void aStompSubscriptionsPrefetchIsBoundInBytes() throws IOException {
        start("stomp?maxPrefetchBytes=1");
        fill(3);
        StompSocket client = stomp();
        client.subscribe("q", "ack:client");
        for (int i = 0; i < 3; i++) {
            StompSocket.Frame message = client.message();
            assertInFlightStays(1);
            client.acknowledge(message);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "mqtt, 10ffffffff", // A fifth byte of length would follow.
        "mqtt, 1080808080",
        "mqtt, 10ffffff7f", // Longer than any frame.
        "mqtt, 100300044d", // The protocol's name runs past the packet.
        "amqp, 414d5150000100000000000f02000000005314c0020143", // A transfer before open.
    })
    void badFramingIsRefusedAtOnce(String scheme, String bytes) throws IOException {
        start(scheme + "?connectAttemptTimeout=600000");

        assertThat(answer(socket(bytes))).contains(scheme.equals("amqp") ? "the first must be open" : "");
    }
}
