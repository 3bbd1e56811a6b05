package io.saddlebag.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.Address;
import io.saddlebag.config.PolicyEntry;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientConsumer;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.message.Body;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a remote exclusive consumer leaves, the next one begins with the messages that it had not acknowledged. */
class ExclusiveConsumerTest extends RemoteJmsFixture {
    private final CompletableFuture<Body> firstOfNext = new CompletableFuture<>();
    private volatile ClientConsumer next;

    ExclusiveConsumerTest() {
        super("tcp");
    }

    @BeforeEach
    void serve() {
        PolicyEntry policy =
                PolicyEntry.defaultEntry().allConsumersExclusiveByDefault(true).build();
        server = closing(TestServer.start(settings -> settings.policy(policy), "tcp", "amqp", "stomp"));
        fill("q", numbers(5));
    }

    @ParameterizedTest
    @CsvSource({"tcp, true", "tcp, false", "amqp, true", "amqp, false"})
    void aJmsClientLosesItsSocketOrCloses(String scheme, boolean lost) throws Exception {
        Relay relay = closing(new Relay(() -> server.port(scheme)));
        String url = scheme + "://127.0.0.1:" + relay.port() + "?jms.prefetchPolicy.all=2";
        MessageConsumer owner = consumer(
                connect(scheme.equals("amqp") ? new JmsConnectionFactory(url) : new ActiveMQConnectionFactory(url))
                        .createSession(),
                "q");
        standBy();

        if (lost) {
            relay.cut();
        } else {
            owner.close();
        }

        assertNextBeginsWithTheOldest();
    }

    @Test
    void aStompClientLosesItsSocket() throws Exception {
        StompSocket owner = stompOwner();

        owner.close();

        assertNextBeginsWithTheOldest();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNSUBSCRIBE", "DISCONNECT", "NONSENSE"})
    void aStompClientLeavesBy(String command) throws Exception {
        stompOwner().write(command, "", "id:/queue/q");

        assertNextBeginsWithTheOldest();
    }

    @Test
    void aStompClientDisconnectsInTheMiddleOfATransaction() throws Exception {
        StompSocket owner = stompOwner();
        StompSocket.Frame oldest = owner.message();
        owner.write("BEGIN", "", "transaction:t");
        owner.acknowledge(oldest, "transaction:t");

        owner.write("DISCONNECT", "");

        assertNextBeginsWithTheOldest();
    }

    private StompSocket stompOwner() throws IOException {
        StompSocket owner = closing(new StompSocket(server.port("stomp"))).connect();
        owner.subscribe("/queue/q", "ack:client-individual", "activemq.prefetchSize:2");
        standBy();
        return owner;
    }

    /** The next consumer polls on the thread that wakes it, so it wins any race that it is let into. */
    private void standBy() {
        awaitInFlight("q", 2);
        Client client = closing(server.host().connectAsBroker("test"));
        next = client.createConsumer(ConsumerOptions.from(Address.queue("q")).build(), this::poll);
        poll();
        assertThat(firstOfNext).isNotDone();
    }

    private synchronized boolean poll() {
        Delivery delivery = firstOfNext.isDone() ? null : next.poll(true);
        if (delivery != null) {
            firstOfNext.complete(delivery.message().body());
        }
        return true;
    }

    private void assertNextBeginsWithTheOldest() {
        assertThat(firstOfNext).succeedsWithin(TestServer.PATIENCE).isEqualTo(new Body.Text("0"));
    }
}
