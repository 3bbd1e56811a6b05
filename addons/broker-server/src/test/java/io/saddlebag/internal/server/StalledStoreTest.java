package io.saddlebag.internal.server;

import static io.saddlebag.internal.server.TestServer.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.config.Address;
import io.saddlebag.config.JdbcSettings;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real database, whose commits or reads can be held up, stands for a disk that has stopped answering. */
class StalledStoreTest {
    private static final Address QUEUE = Address.queue("q");

    @RegisterExtension
    final Sockets opened = new Sockets();

    private final ExecutorService clients = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> recovered = new CompletableFuture<>();
    private final Set<String> stalledThreads = ConcurrentHashMap.newKeySet();
    private volatile String stalledMethod = "";
    private TestServer server;

    @BeforeEach
    void start() throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:" + UUID.randomUUID());
        opened.add(database.getConnection()); // The database lasts as long as this does.
        JdbcSettings store = JdbcSettings.builder(stallable(DataSource.class, database))
                .leaseDuration(Duration.ofHours(1))
                .build();
        server = opened.add(
                TestServer.start(settings -> settings.persistent(true).store(store), "tcp", "amqp", "stomp", "mqtt"));
    }

    @AfterEach
    void recover() {
        recovered.complete(null);
        clients.shutdownNow();
    }

    private <T> T stallable(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals(stalledMethod)) {
                        stalledThreads.add(Thread.currentThread().getName());
                        recovered.join();
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        Class<?> returned = method.getReturnType();
                        return returned == Connection.class || returned == PreparedStatement.class
                                ? stallable(returned, result)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Test
    void nothingIsConfirmedBeforeItIsStoredAndOthersAreServedMeanwhile() throws Exception {
        Map<String, Callable<?>> calls = new LinkedHashMap<>();
        addJmsCalls(calls);
        addStompCalls(calls);
        addMqttCalls(calls);
        StompSocket bystander = bystander();

        stalledMethod = "commit";
        Map<String, Future<?>> answers = new LinkedHashMap<>();
        calls.forEach((name, call) -> answers.put(name, clients.submit(call)));
        eventually().until(() -> !stalledThreads.isEmpty());

        eventually().during(Duration.ofMillis(500)).untilAsserted(() -> assertIsServed(bystander));
        assertThat(answers)
                .allSatisfy((name, answer) -> assertThat(answer).as(name).isNotDone());
        assertThat(stalledThreads).as("neither an event loop nor a worker").allMatch(name -> name.contains("-jdbc-"));
        recovered.complete(null);
        assertThat(answers)
                .allSatisfy((name, answer) -> assertThat(answer).as(name).succeedsWithin(TestServer.PATIENCE));
        assertThat(server.size("q")).isEqualTo(5);
    }

    @Test
    void aReadThatHangsHoldsNoEventLoop() throws Exception {
        server.send(QUEUE, "on disk");
        server.restart();
        StompSocket bystander = bystander();
        JMSContext reader = context(new ActiveMQConnectionFactory(server.uri("tcp")), JMSContext.AUTO_ACKNOWLEDGE);

        stalledMethod = "executeQuery";
        Future<String> read = clients.submit(
                () -> reader.createConsumer(reader.createQueue("q")).receive().getBody(String.class));
        eventually().until(() -> !stalledThreads.isEmpty());

        assertIsServed(bystander);
        assertThat(stalledThreads).noneMatch(name -> name.contains("-io-"));
        assertThat(read).isNotDone();
        recovered.complete(null);
        assertThat(read).succeedsWithin(TestServer.PATIENCE).isEqualTo("on disk");
    }

    private void addJmsCalls(Map<String, Callable<?>> calls) throws Exception {
        ActiveMQConnectionFactory openWire = new ActiveMQConnectionFactory(server.uri("tcp"));
        openWire.setSendAcksAsync(false);
        JMSContext plain = context(openWire, JMSContext.AUTO_ACKNOWLEDGE);
        calls.put("OpenWire send", () -> plain.createProducer().send(plain.createQueue("q"), "x"));

        JMSContext transacted = context(openWire, JMSContext.SESSION_TRANSACTED);
        transacted.createProducer().send(transacted.createQueue("q"), "x");
        calls.put("OpenWire commit", Executors.callable(transacted::commit));

        server.send(Address.queue("for.openwire"), "x");
        JMSContext receiving = context(openWire, JMSContext.CLIENT_ACKNOWLEDGE);
        Message received =
                receiving.createConsumer(receiving.createQueue("for.openwire")).receive();
        calls.put("OpenWire acknowledgement", () -> {
            received.acknowledge();
            return null;
        });

        JMSContext amqp = context(new JmsConnectionFactory(server.uri("amqp")), JMSContext.AUTO_ACKNOWLEDGE);
        calls.put("AMQP send", () -> amqp.createProducer().send(amqp.createQueue("q"), "x"));
    }

    private void addStompCalls(Map<String, Callable<?>> calls) throws IOException {
        calls.put("STOMP send", receipted(opened.stomp(server).connect(), "SEND", "destination:q", "persistent:true"));

        StompSocket transacted = opened.stomp(server).connect();
        transacted.call("BEGIN", "", "transaction:t");
        transacted.send("q", "x", "persistent:true", "transaction:t");
        calls.put("STOMP commit", receipted(transacted, "COMMIT", "transaction:t"));

        server.send(Address.queue("for.stomp"), "x");
        StompSocket receiving = opened.stomp(server).connect();
        receiving.subscribe("for.stomp", "ack:client");
        calls.put(
                "STOMP acknowledgement",
                receipted(receiving, "ACK", "id:" + receiving.message().header("ack")));
    }

    private static Callable<?> receipted(StompSocket client, String command, String... headers) {
        return () -> {
            client.call(command, "", headers);
            return null;
        };
    }

    private void addMqttCalls(Map<String, Callable<?>> calls) throws Exception {
        MqttClient away = mqtt("away", false);
        away.subscribe("news", 1); // A topic stores only what a lasting subscription wants.
        away.disconnect(0);
        for (int qos : new int[] {1, 2}) {
            MqttClient publisher = mqtt("publisher" + qos, true);
            calls.put("MQTT QoS " + qos, () -> {
                publisher.publish("news", new byte[] {1}, qos, false);
                return null;
            });
        }
    }

    private MqttClient mqtt(String clientId, boolean clean) throws Exception {
        MqttClient client = new MqttClient("tcp://127.0.0.1:" + server.port("mqtt"), clientId, new MemoryPersistence());
        MqttConnectOptions options = new MqttConnectOptions();
        options.setCleanSession(clean);
        client.connect(options);
        opened.add(() -> {
            if (client.isConnected()) {
                client.disconnect(0);
            }
            client.close();
        });
        return client;
    }

    private JMSContext context(ConnectionFactory factory, int mode) {
        JMSContext context = opened.add(factory.createContext(mode));
        context.start();
        return context;
    }

    private StompSocket bystander() throws IOException {
        StompSocket client = opened.stomp(server).connect();
        client.subscribe("/topic/chat");
        return client;
    }

    private static void assertIsServed(StompSocket bystander) throws IOException {
        bystander.write("SEND", "hello", "destination:/topic/chat");
        assertThat(bystander.message().body()).isEqualTo("hello");
    }
}
