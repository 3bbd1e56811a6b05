package io.saddlebag.internal.server.stomp;

import static io.saddlebag.internal.server.TestServer.eventually;
import static io.saddlebag.internal.server.TestServer.storedIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.saddlebag.config.Address;
import io.saddlebag.config.PolicyEntry;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.PropertyMap;
import io.saddlebag.internal.server.Programs;
import io.saddlebag.internal.server.Sockets;
import io.saddlebag.internal.server.StompSocket;
import io.saddlebag.internal.server.StompSocket.Frame;
import io.saddlebag.internal.server.TestServer;
import io.saddlebag.internal.time.SteppedTimer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StompTest {
    @RegisterExtension
    final Sockets sockets = new Sockets();

    private final SteppedTimer timer = new SteppedTimer(Instant.parse("2030-01-01T00:00:00Z"));
    private TestServer server = sockets.add(TestServer.start(timer, settings -> {}, "stomp"));

    private StompSocket connect(String... headers) throws IOException {
        return sockets.stomp(server).connect(headers);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1", "1.2"})
    void servesStompPy(String version) throws IOException {
        Programs.require("python3-stomp", Programs.PYTHON, "-c", "import stomp");

        String output = Programs.run(
                Programs.PYTHON, "src/test/resources/stomp/client.py", String.valueOf(server.port("stomp")), version);

        assertThat(output).isEqualToIgnoringNewLines("'h\\xe9llo \\U0001f42b' 'http://x/\\U0001f42b'");
        eventually()
                .until(() ->
                        server.size("python") == 0 && server.size("DLQ.python") == (version.equals("1.0") ? 0 : 1));
    }

    @Test
    void aLostClientsSubscriptionMakesRoomForItsLastSend() throws IOException {
        Address topic = Address.topic("t");
        PolicyEntry small = PolicyEntry.builder(topic).memoryLimit(10_000).build();
        server = sockets.add(TestServer.start(settings -> settings.policy(small), "stomp"));
        StompSocket client = connect();
        client.subscribe("/topic/t", "ack:client", "activemq.prefetchSize:1");
        server.send(topic, "prefetched");
        client.message();
        server.send(topic, "x".repeat(11_000));
        StompSocket other = connect();
        other.subscribe("/topic/t");
        client.write("SEND", "last", "destination:/topic/t");
        eventually().until(() -> server.counters(topic).heldProducers() == 1);

        client.close();

        assertThat(other.message().body()).isEqualTo("last");
    }

    @Test
    void mapsHeadersOntoTheMessageAndBack() throws IOException {
        StompSocket client = connect();
        long expires = timer.now() + 5000;
        client.send(
                "/queue/a,/queue/b",
                "hi",
                "persistent:true",
                "priority:7",
                "correlation-id:c",
                "type:t",
                "reply-to:/topic/r",
                "expires:" + expires,
                "JMSXGroupSeq:3",
                "colour:red",
                "colour:blue");

        Envelope message = server.take("a");
        assertThat(message.body()).isEqualTo(new Body.Text("hi"));
        assertThat(List.of(
                        message.persistent(),
                        message.priority(),
                        message.correlationId(),
                        message.type(),
                        message.replyTo(),
                        message.expiration()))
                .isEqualTo(List.of(true, 7, "c", "t", Address.topic("r"), expires));
        assertThat(message.properties().toMap()).containsOnly(entry("JMSXGroupSeq", 3), entry("colour", "red"));

        client.subscribe("b");
        assertThat(client.message().headers())
                .contains(
                        entry("destination", "/queue/b"),
                        entry("persistent", "true"),
                        entry("priority", "7"),
                        entry("correlation-id", "c"),
                        entry("type", "t"),
                        entry("reply-to", "/topic/r"),
                        entry("expires", String.valueOf(expires)),
                        entry("colour", "red"))
                .doesNotContainKeys("content-length", "redelivered");
    }

    @Test
    void tellsBytesFromTextByTheLength() throws IOException {
        StompSocket client = connect();
        client.send("q", "a\0b", "content-length:3");
        client.send("q", "", "content-length:0");
        client.send("q", "ab", "content-length:2", "amq-msg-type:text");
        client.write(new byte[] {'S', 'E', 'N', 'D', '\r', '\n'});
        client.write("destination:q\r\n\r\n\u00ff\0".getBytes(StandardCharsets.ISO_8859_1));

        assertThat(((Body.Bytes) server.take("q").body()).bytes()).containsExactly('a', 0, 'b');
        assertThat(((Body.Bytes) server.take("q").body()).bytes()).isEmpty();
        assertThat(server.take("q").body()).isEqualTo(new Body.Text("ab"));
        assertThat(((Body.Bytes) server.take("q").body()).bytes()).containsExactly(0xff);
    }

    @Test
    void deliversWhatStompHasNoFormFor() throws IOException {
        server.send(
                Address.queue("q"),
                message -> message.body(new Body.Mapped(Map.of("n", 1)))
                        .properties(PropertyMap.of(Map.of("nul", "a\0b", "destination", "forged"))));
        server.send(
                Address.queue("q"), message -> message.body(new Body.Stream(Arrays.asList('c', null, new byte[] {1}))));
        server.send(Address.queue("q"), "a\0b");
        StompSocket client = connect();
        client.subscribe("q");

        Frame map = client.message();
        assertThat(map.body()).isEqualTo("{\"n\":1}");
        assertThat(map.headers())
                .contains(
                        entry("content-type", "application/json"),
                        entry("nul", "a\uFFFDb"),
                        entry("destination", "/queue/q"));
        assertThat(client.message().body()).isEqualTo("[\"c\",null,\"AQ==\"]");
        assertThat(client.message().body()).isEqualTo("a\0b");
    }

    @ParameterizedTest
    @CsvSource({"1.0, C:\\new+%41, C:\\new+%41", "1.1, C\\c\\\\new, C:\\new", "1.2, a\\\\c\\c, a\\c:"})
    void escapesHeadersAsTheVersionRequires(String version, String onTheWire, String value) throws IOException {
        StompSocket client = connect("accept-version:" + version);
        client.send("a,b", "", "path:" + onTheWire);
        client.subscribe("b");

        assertThat(server.take("a").properties().get("path")).isEqualTo(value);
        assertThat(client.message().header("path")).isEqualTo(onTheWire);
    }

    @Test
    void readsFramesHoweverTheyAreSplit() throws IOException {
        StompSocket client = connect();
        Random random = new Random(1);
        String big = "x".repeat(200_000);
        byte[] bytes =
                ("\r\n\nSEND\ndestination:q\nk:\uD83D\uDC2B\n\none\0\nSEND\ndestination:q\ncontent-length:0\n\n\0"
                                        .repeat(20)
                                + "SEND\ndestination:q\n\n" + big + "\0")
                        .getBytes(StandardCharsets.UTF_8);
        for (int from = 0, to; from < bytes.length; from = to) {
            to = Math.min(bytes.length, from + 1 + random.nextInt(from < 2000 ? 4 : 50_000));
            client.write(Arrays.copyOfRange(bytes, from, to));
        }

        client.subscribe("q");
        for (int i = 0; i < 20; i++) {
            Frame text = client.message();
            assertThat(text.header("k") + text.body() + client.message().body()).isEqualTo("\uD83D\uDC2Bone");
        }
        assertThat(client.message().body()).isEqualTo(big);
    }

    @ParameterizedTest
    @CsvSource({"client, 3", "client-individual, 1 3"})
    void returnsWhatADroppedConnectionHadNotAcknowledged(String mode, String left) throws IOException {
        Stream.of("1", "2", "3").forEach(text -> server.send(Address.queue("q"), text));
        try (StompSocket first = connect()) {
            first.subscribe("q", "ack:" + mode);
            List<Frame> messages = List.of(first.message(), first.message(), first.message());
            first.acknowledge(messages.get(1), "receipt:done");
            first.expect("RECEIPT");
        }

        StompSocket second = connect();
        second.subscribe("q");
        for (String text : left.split(" ", -1)) {
            Frame again = second.message();
            assertThat(again.body()).isEqualTo(text);
            assertThat(again.header("redelivered")).isEqualTo("true");
        }
        eventually().until(() -> server.size("q") == 0);
    }

    @Test
    void sendsNoMoreThanThePrefetch() throws IOException {
        Stream.of("1", "2").forEach(text -> server.send(Address.queue("q"), text));
        StompSocket client = connect();
        client.subscribe("q", "ack:client", "activemq.prefetchSize:1");
        Frame first = client.message();
        client.send("other", "its receipt comes before a second message");

        client.acknowledge(first);
        assertThat(client.message().body()).isEqualTo("2");
    }

    @Test
    void takesItsPrefetchFromThePolicyUnlessItNamesOne() throws IOException {
        server = sockets.add(TestServer.start(
                settings -> settings.policy(
                        PolicyEntry.defaultEntry().queuePrefetch(1).build()),
                "stomp"));
        Stream.of("1", "2", "3").forEach(text -> server.send(Address.queue("q"), text));
        StompSocket first = connect();
        first.subscribe("q", "ack:client");
        assertThat(first.message().body()).isEqualTo("1");

        StompSocket second = connect();
        second.subscribe("q", "ack:client", "activemq.prefetchSize:2");
        assertThat(second.message().body() + second.message().body()).isEqualTo("23");
    }

    @Test
    void settlesInATransactionOnlyAtItsCommit() throws IOException {
        Stream.of("good", "bad").forEach(text -> server.send(Address.queue("in"), text));
        StompSocket client = connect();
        client.subscribe("in", "ack:client-individual");
        Frame good = client.message();
        Frame bad = client.message();

        for (String end : List.of("ABORT", "COMMIT")) {
            client.call("BEGIN", "", "transaction:t");
            client.acknowledge(good, "transaction:t");
            client.call("NACK", "", "id:" + bad.header("ack"), "transaction:t");
            client.send("out", end, "transaction:t");
            assertThat(List.of(server.size("in"), server.size("out"))).containsExactly(2L, 0L);
            client.call(end, "", "transaction:t");
        }

        assertThat(server.take("out").body()).isEqualTo(new Body.Text("COMMIT"));
        assertThat(server.take("DLQ.in").body()).isEqualTo(new Body.Text("bad"));
        eventually().until(() -> server.size("in") == 0);
    }

    @Test
    void keepsReceiptedMessagesAndDurableSubscriptionsThroughACrash(@TempDir Path data) throws IOException {
        server = sockets.add(TestServer.start(storedIn(data), "stomp"));
        StompSocket subscriber = connect("client-id:c");
        subscriber.subscribe("/topic/news", "activemq.subscriptionName:s");
        subscriber.call("DISCONNECT", "");
        connect().send("/topic/news", "kept", "persistent:true");

        server.crash();

        subscriber = connect("client-id:c");
        subscriber.subscribe("/topic/news", "activemq.subscriptionName:s");
        assertThat(subscriber.message().body()).isEqualTo("kept");
        subscriber.call("UNSUBSCRIBE", "", "id:/topic/news", "activemq.subscriptionName:s");
        assertThat(server.admin().subscriptions()).isEmpty();
    }

    @Test
    void honoursExpiryAndScheduleHeaders() throws IOException {
        StompSocket client = connect();
        client.send("q", "stale", "expires:" + (timer.now() + 1000));
        client.send("q", "later", "AMQ_SCHEDULED_DELAY:60000");
        timer.advance(Duration.ofSeconds(2));
        client.send("q", "now");
        client.subscribe("q");
        assertThat(client.message().body()).isEqualTo("now");

        timer.advance(Duration.ofMinutes(1));
        assertThat(client.message().body()).isEqualTo("later");
    }

    @Test
    void repliesThroughATemporaryQueue() throws IOException {
        StompSocket caller = connect();
        StompSocket service = connect();
        caller.subscribe("/temp-queue/answers");
        service.subscribe("questions");
        caller.send("questions", "?", "reply-to:/temp-queue/answers");

        String replyTo = service.message().header("reply-to");
        assertThat(replyTo).startsWith("/remote-temp-queue/");
        service.send(replyTo, "!");
        assertThat(caller.message().header("destination")).isEqualTo("/temp-queue/answers");
    }

    @Test
    void browsesWithoutConsuming() throws IOException {
        server.send(Address.queue("q"), "seen");
        StompSocket client = connect();
        client.subscribe("q", "browser:true");

        assertThat(client.message().body()).isEqualTo("seen");
        assertThat(client.message().header("browser")).isEqualTo("end");
        assertThat(server.size("q")).isOne();
    }

    @Test
    void keepsWhatAClientSentJustBeforeItLeft() throws IOException {
        try (StompSocket client = connect()) {
            for (int i = 0; i < 200; i++) {
                client.write("SEND", "x", "destination:q", "AMQ_SCHEDULED_DELAY:1000");
            }
        }
        eventually().until(() -> server.admin().figures().scheduledCount() == 200);
    }

    @Test
    void sendsHeartBeatsAndDropsAClientThatDoesNot() throws IOException {
        assertThat(connect("heart-beat:0,20").nextByte()).isEqualTo('\n');
        assertThat(connect("heart-beat:50,0").lastError()).isEqualTo("The client was silent for 100 ms");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEND        | priority:4                                  | SEND needs a destination header
            SEND        | destination:q;priority:10                   | The header priority is '10'
            SEND        | destination:q;persistent:yes                | must be true or false
            SEND        | destination:/queue/                         | must not be empty
            SEND        | destination:q;transaction:t                 | There is no transaction 't'
            SEND        | destination:q;AMQ_SCHEDULED_DELAY:soon      | AMQ_SCHEDULED_DELAY
            SUBSCRIBE   | destination:q;id:1;selector:a ==            | selector
            SUBSCRIBE   | destination:q;id:1;ack:manual               | auto, client or client-individual
            SUBSCRIBE   | destination:/topic/t;id:1;activemq.subscriptionName:s | client-id
            UNSUBSCRIBE | id:1                                        | There is no subscription '1'
            ACK         | id:7                                        | not an unacknowledged message
            CONNECT     | accept-version:1.2                          | already logged in
            MESSAGE     | destination:q                               | may not send MESSAGE
            """)
    void answersAWrongFrameWithAnErrorThatNamesIt(String command, String headers, String cause) throws IOException {
        StompSocket client = connect();
        client.write(command, "", (headers + ";receipt:wrong").split(";", -1));

        Frame error = client.expect("ERROR");
        assertThat(error.body()).contains(cause);
        assertThat(error.header("receipt-id")).isEqualTo("wrong");
        assertThat(client.nextByte()).isEqualTo(-1);
    }
}
