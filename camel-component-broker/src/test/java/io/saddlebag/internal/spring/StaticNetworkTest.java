package io.saddlebag.internal.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.Broker;
import io.saddlebag.config.TlsSettings;
import io.saddlebag.support.Ports;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.command.ConnectionInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.support.GenericXmlApplicationContext;

/** A branch with a {@code <networkConnector>}, and a real ActiveMQ as its hub. */
class StaticNetworkTest {
    private static final long PATIENCE_MILLIS = 60_000;
    private static final String QUEUES =
            "<staticallyIncludedDestinations><queue physicalName='receipts,till 1+2'/></staticallyIncludedDestinations>";

    private BrokerService hub;
    private SslContext tls;
    private int port;

    @TempDir
    Path directory;

    @BeforeEach
    void choosePort() throws Exception {
        port = Ports.free();
    }

    @AfterEach
    void stopHub() throws Exception {
        if (hub != null) {
            hub.stop();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"static:(%s)?maxReconnectDelay=5", "static:failover:(%s)?randomize=false"})
    void nothingIsLostWhenEitherSideGoesDown(String uri) throws Exception {
        startHub("tcp");
        Path file = branch(uri.formatted("tcp://127.0.0.1:" + port), "");
        List<Message> sent = new ArrayList<>();
        Map<String, Message> arrived = new LinkedHashMap<>();

        try (GenericXmlApplicationContext spring = XmlFiles.start(file)) {
            send(spring, 10, sent);
            receive(sent.size(), arrived);
            hub.stop();
            send(spring, 10, sent);
            startHub("tcp");
            receive(sent.size(), arrived);
            hub.stop();
            send(spring, 100, sent);
        }
        // The branch starts without its hub, and later stops in the middle of the backlog.
        try (GenericXmlApplicationContext spring = XmlFiles.start(file)) {
            send(spring, 10, sent);
            startHub("tcp");
            receive(arrived.size() + 1, arrived);
        }
        try (GenericXmlApplicationContext spring = XmlFiles.start(file)) {
            send(spring, 1, sent);
            receive(sent.size(), arrived);
        }

        List<Message> inOrder = List.copyOf(arrived.values());
        for (int i = 0; i < sent.size(); i++) {
            Message copy = inOrder.get(i);
            assertThat(((TextMessage) copy).getText()).isEqualTo("receipt " + i);
            assertThat(copy.getStringProperty("bridgedMessageId"))
                    .isEqualTo(sent.get(i).getJMSMessageID());
            assertThat(copy.getJMSPriority()).isEqualTo(i % 10);
            assertThat(copy.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
            assertThat(copy.getJMSExpiration() - sent.get(i).getJMSExpiration()).isBetween(0L, 5000L);
        }
    }

    @Test
    void anObjectCrossesUnopenedAndOtherQueuesStay() throws Exception {
        startHub("tcp");
        try (GenericXmlApplicationContext spring = XmlFiles.start(branch("static:(tcp://127.0.0.1:" + port + ")", ""));
                JMSContext jms = jms(spring);
                Connection connection = connectToHub()) {
            jms.createProducer().send(jms.createQueue("private"), "stays");
            jms.createProducer()
                    .send(jms.createQueue("till 1+2"), jms.createObjectMessage(new ArrayList<>(List.of(7))));

            ObjectMessage copy =
                    (ObjectMessage) consumer(connection, "till 1+2").receive(PATIENCE_MILLIS);
            assertThat(copy.getObject()).isEqualTo(List.of(7));
            assertThat(jms.createConsumer(jms.createQueue("private")).receiveNoWait())
                    .isNotNull();
        }
    }

    @Test
    void aBrokerThatStartsLaterForwardsFromThen() throws Exception {
        startHub("tcp");
        Path file = branch("static:(tcp://127.0.0.1:" + port + ")", "");
        Files.writeString(file, Files.readString(file).replace("useJmx=", "start='false' useJmx="));
        try (GenericXmlApplicationContext spring = XmlFiles.start(file)) {
            spring.getBean(Broker.class).start();
            send(spring, 1, new ArrayList<>());
            receive(1, new LinkedHashMap<>());
        }
    }

    @Tag("slow")
    @Test
    void theBrokersKeysServeAnSslAddress() throws Exception {
        Path keys = directory.resolve("keys.p12");
        String options = "-genkeypair -keyalg EC -dname CN=hub -ext san=ip:127.0.0.1 -storepass secret -keystore";
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(options.split(" ", -1)));
        command.add(keys.toString());
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        tls = new SslContext();
        tls.setSSLContext(
                TlsSettings.builder(keys).keyStorePassword("secret").build().createSslContext());
        startHub("ssl");
        String context =
                "<sslContext><sslContext keyStore='%s' keyStorePassword='secret' trustStore='%1$s' trustStorePassword='secret'/></sslContext>";

        try (GenericXmlApplicationContext spring =
                XmlFiles.start(branch("static:(ssl://127.0.0.1:" + port + ")", context.formatted(keys)))) {
            send(spring, 1, new ArrayList<>());
            receive(1, new LinkedHashMap<>());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            uri='static:(tcp://127.0.0.1:1)'                                       | <queue physicalName='a'/>   | replicas, or an Artemis cluster
            uri='static:(tcp://127.0.0.1:1)' staticBridge='true' duplex='true'     | <queue physicalName='a'/>   | replicas, or an Artemis cluster
            uri='multicast://default' staticBridge='true'                          | <queue physicalName='a'/>   | replicas, or an Artemis cluster
            uri='static:(tcp://127.0.0.1:1,tcp://127.0.0.1:2)' staticBridge='true' | <queue physicalName='a'/>   | replicas, or an Artemis cluster
            uri='static:(tcp://127.0.0.1:1)' staticBridge='true'                   | <queue physicalName='a.>'/> | Name each queue
            uri='static:(tcp://127.0.0.1:1)' staticBridge='true'                   | <topic physicalName='a'/>   | Only queues are forwarded
            """)
    void otherNetworksAreRefused(String attributes, String destination, String advice) {
        Path file = XmlFiles.activeMq(
                directory,
                "<networkConnectors><networkConnector " + attributes + "><staticallyIncludedDestinations>" + destination
                        + "</staticallyIncludedDestinations></networkConnector></networkConnectors>");

        assertThatThrownBy(() -> XmlFiles.read(file)).hasMessageContaining(advice);
    }

    private void startHub(String scheme) throws Exception {
        hub = new BrokerService();
        hub.setBrokerName("hub");
        hub.setPersistent(false);
        hub.setUseJmx(false);
        hub.setUseShutdownHook(false);
        hub.setSslContext(tls);
        hub.setDataDirectoryFile(directory.resolve("hub").toFile());
        hub.getSystemUsage().getMemoryUsage().setLimit(64 << 20);
        hub.setPlugins(new BrokerPlugin[] {
            next -> new BrokerFilter(next) {
                @Override
                public void addConnection(ConnectionContext context, ConnectionInfo login) throws Exception {
                    if (!"visitor".equals(login.getUserName()) || !"far".equals(login.getPassword())) {
                        throw new SecurityException("Wrong login");
                    }
                    super.addConnection(context, login);
                }
            }
        });
        hub.addConnector(scheme + "://127.0.0.1:" + port + "?transport.reuseAddress=true");
        hub.start();
    }

    private Path branch(String uri, String more) {
        return XmlFiles.beans(directory, """
                <broker xmlns='http://activemq.apache.org/schema/core' brokerName='branch' useJmx='false' dataDirectory='%s'>
                  <networkConnectors>
                    <networkConnector name='up' uri='%s' staticBridge='true' prefetchSize='10'
                        userName='clerk' password='near' remoteUserName='visitor' remotePassword='far'>%s</networkConnector>
                  </networkConnectors>
                  <plugins><simpleAuthenticationPlugin><users>
                    <authenticationUser username='clerk' password='near' groups='users'/>
                  </users></simpleAuthenticationPlugin></plugins>%s
                </broker>""".formatted(directory.resolve("branch"), uri, QUEUES, more));
    }

    private static JMSContext jms(GenericXmlApplicationContext spring) {
        return spring.getBean(Broker.class).connectionFactory().createContext("clerk", "near");
    }

    private static void send(GenericXmlApplicationContext spring, int count, List<Message> sent) {
        try (JMSContext jms = jms(spring)) {
            for (int i = 0; i < count; i++) {
                Message message = jms.createTextMessage("receipt " + sent.size());
                jms.createProducer()
                        .setPriority(sent.size() % 10)
                        .setTimeToLive(3_600_000)
                        .send(jms.createQueue("receipts"), message);
                sent.add(message);
            }
        }
    }

    /** Receives until so many different messages have come. An outage may repeat one. */
    private void receive(int total, Map<String, Message> arrived) throws Exception {
        try (Connection connection = connectToHub()) {
            MessageConsumer consumer = consumer(connection, "receipts");
            while (arrived.size() < total) {
                Message message = consumer.receive(PATIENCE_MILLIS);
                assertThat(message).as("message %d", arrived.size()).isNotNull();
                arrived.putIfAbsent(message.getStringProperty("bridgedMessageId"), message);
            }
        }
    }

    private Connection connectToHub() throws Exception {
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory("vm://hub?create=false");
        factory.setTrustedPackages(List.of("java.util", "java.lang"));
        Connection connection = factory.createConnection("visitor", "far");
        connection.start();
        return connection;
    }

    private static MessageConsumer consumer(Connection connection, String queue) throws Exception {
        Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
        return session.createConsumer(session.createQueue(queue));
    }
}
