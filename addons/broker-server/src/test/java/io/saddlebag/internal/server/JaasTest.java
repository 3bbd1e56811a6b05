package io.saddlebag.internal.server;

import static io.saddlebag.config.Address.queue;
import static io.saddlebag.config.Address.topic;
import static io.saddlebag.internal.server.TestServer.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSearchRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.AuthorizationEntry;
import io.saddlebag.config.JaasSettings;
import io.saddlebag.config.SecuritySettings;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientConsumer;
import io.saddlebag.internal.client.ClientOptions;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.JaasRealm;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.jms.BrokerConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.security.auth.login.Configuration;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSslConnectionFactory;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.SslContext;
import org.apache.activemq.security.AuthorizationPlugin;
import org.apache.activemq.security.DefaultAuthorizationMap;
import org.apache.activemq.security.JaasAuthenticationPlugin;
import org.apache.activemq.security.JaasDualAuthenticationPlugin;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttSecurityException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class JaasTest {
    /** The directory answers no search for a user named slow without a permit. */
    private static final Semaphore SLOW = new Semaphore(0);

    private static InMemoryDirectoryServer ldap;
    private static Path loginConfig;

    @RegisterExtension
    final Sockets sockets = new Sockets();

    @BeforeAll
    static void startTheDirectory(@TempDir Path directory) throws Exception {
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=example");
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPConfig("ldap", InetAddress.getLoopbackAddress(), 0, null));
        config.setSchema(null);
        config.addAdditionalBindCredentials("cn=broker", "lookup");
        config.addInMemoryOperationInterceptor(new InMemoryOperationInterceptor() {
            @Override
            public void processSearchRequest(InMemoryInterceptedSearchRequest search) {
                if (search.getRequest().getFilter().toString().equals("(uid=slow)")) {
                    SLOW.acquireUninterruptibly();
                }
            }
        });
        ldap = new InMemoryDirectoryServer(config);
        ldap.add("dn: dc=example", "objectClass: domain");
        for (String user : List.of("ann", "bob", "slow")) {
            ldap.add("dn: uid=" + user + ",dc=example", "objectClass: person", "uid: " + user, "userPassword: secret");
        }
        ldap.add("dn: cn=staff,dc=example", "objectClass: groupOfNames", "cn: staff", "member: uid=ann,dc=example");
        ldap.startListening();
        loginConfig = JaasFiles.write(directory, ldap.getListenPort());
    }

    @AfterAll
    static void stopTheDirectory() {
        ldap.close();
    }

    @ParameterizedTest
    @CsvSource({
        "activemq-domain, sent forbidden forbidden refused refused refused refused",
        "guests, sent forbidden forbidden forbidden forbidden forbidden forbidden",
        "directory, sent forbidden refused refused refused refused refused"
    })
    void letsInWhomActiveMqDoes(String realm, String expected) throws Exception {
        TestServer ours = start(jaas().passwordRealm(realm), "tcp", "amqp");
        assertThat(outcomes(new ActiveMQConnectionFactory(ours.uri("tcp")))).isEqualTo(expected);
        assertThat(outcomes(new JmsConnectionFactory(ours.uri("amqp")))).isEqualTo(expected);
        try (BrokerConnectionFactory vm =
                new BrokerConnectionFactory("vm://" + ours.host().name() + "?create=false")) {
            assertThat(outcomes(vm)).isEqualTo(expected);
        }

        JaasAuthenticationPlugin logins = new JaasAuthenticationPlugin();
        logins.setConfiguration(realm);
        assertThat(outcomesOfActiveMq(logins, "tcp://127.0.0.1:0")).isEqualTo(expected);
    }

    @Test
    void aCertificateBeatsAnyPasswordAsInActiveMq() throws Exception {
        String connector = "ssl://127.0.0.1:0?needClientAuth=true";
        TestServer ours = start(
                jaas().passwordRealm("activemq-domain").certificateRealm("activemq-ssl-domain"),
                "ssl?needClientAuth=true");

        assertThat(outcomes(openWire(ours.port("ssl"), "ssl")))
                .isEqualTo("sent sent sent sent sent sent sent")
                .isEqualTo(outcomesOfActiveMq(new JaasDualAuthenticationPlugin(), connector));
    }

    @Test
    void aGuestCannotTakeAUsersName() {
        TestServer server = start(jaas().passwordRealm("guests"));

        try (Client client = server.host().connect(new ClientOptions("test", null, "ann", "guess", null, lost -> {}))) {
            assertThat(client.rights().user()).isEqualTo("visitor");
        }
    }

    @Test
    void tlsClientsLogInByCertificateAndTheOthersByPassword() throws Exception {
        TestServer server = start(
                jaas().passwordRealm("activemq-domain").certificateRealm("activemq-ssl-domain"),
                "stomp",
                "stomp+ssl?needClientAuth=true",
                "stomp+nio+ssl");

        overTls(server, "stomp+ssl").connect("login:bob", "passcode:secret").send("/queue/work", "by certificate");
        sockets.add(new StompSocket(server.port("stomp"))).connect("login:ann", "passcode:secret");
        assertThat(server.admin().connections())
                .extracting(connection -> connection.user().orElseThrow())
                .containsExactly("device", "ann");

        StompSocket notAskedForOne = overTls(server, "stomp+nio+ssl");
        notAskedForOne.write("CONNECT", "", "login:ann", "passcode:secret");
        assertThat(notAskedForOne.lastError()).contains("needs a client certificate");
    }

    @ParameterizedTest
    @CsvSource({"ws, secret, ann", "ws, guess, visitor", "wss, secret, device"})
    void aWebSocketLogsInLikeAnyOther(String scheme, String password, String user) throws Exception {
        TestServer server = start(
                jaas().passwordRealm("guests").certificateRealm("activemq-ssl-domain"),
                scheme.equals("wss") ? "wss?needClientAuth=true" : scheme);
        WebSocket socket = HttpClient.newBuilder()
                .sslContext(TestKeys.context())
                .build()
                .newWebSocketBuilder()
                .subprotocols("v12.stomp")
                .buildAsync(server.uri(scheme), new WebSocket.Listener() {})
                .get();
        sockets.add(socket::abort);

        socket.sendText("CONNECT\naccept-version:1.2\nlogin:ann\npasscode:" + password + "\n\n\0", true)
                .get();

        eventually()
                .untilAsserted(() -> assertThat(server.admin().connections())
                        .extracting(connection -> connection.user().orElseThrow())
                        .containsExactly(user));
    }

    @Test
    void aSendOverJmxChecksItsLogin() throws Exception {
        SecuritySettings security = SecuritySettings.builder()
                .jaas(jaas().passwordRealm("activemq-domain").build())
                .build();
        TestServer server = sockets.add(
                TestServer.start(settings -> settings.security(security).useJmx(true)));
        server.send(queue("work"), "first");
        MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
        ObjectName pattern = new ObjectName("*:brokerName=" + server.host().name() + ",destinationName=work,*");
        ObjectName work = eventually()
                .until(() -> jmx.queryNames(pattern, null), found -> !found.isEmpty())
                .iterator()
                .next();
        String[] texts = Collections.nCopies(3, String.class.getName()).toArray(String[]::new);

        jmx.invoke(work, "sendTextMessage", new Object[] {"second", "ann", "secret"}, texts);
        assertThatThrownBy(() -> jmx.invoke(work, "sendTextMessage", new Object[] {"third", "ann", "guess"}, texts))
                .hasStackTraceContaining("password is wrong");
        assertThat(server.size("work")).isEqualTo(2);
    }

    @Test
    void withOnlyACertificateRealmNoPasswordWillDo() {
        TestServer server = start(jaas().certificateRealm("activemq-ssl-domain"));

        assertThatThrownBy(
                        () -> server.host().connect(new ClientOptions("test", null, "ann", "secret", null, lost -> {})))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("needs a client certificate");
    }

    @Test
    void slowLoginsHoldUpNoClientThatHasLoggedIn() throws IOException {
        TestServer server = start(jaas().passwordRealm("directory"), "stomp");
        StompSocket ann = sockets.add(new StompSocket(server.port("stomp"))).connect("login:ann", "passcode:secret");
        List<StompSocket> waiting = new ArrayList<>();
        try {
            for (int i = 0; i < 40; i++) {
                waiting.add(sockets.add(new StompSocket(server.port("stomp"))));
                waiting.get(i).write("CONNECT", "", "login:slow", "passcode:secret");
            }
            eventually().until(() -> SLOW.getQueueLength() >= 4);

            ann.send("/queue/work", "meanwhile");
            assertThat(server.size("work")).isOne();
        } finally {
            SLOW.release(waiting.size());
        }
        for (StompSocket client : waiting) {
            client.expect("CONNECTED");
        }
    }

    @Test
    void aWillHasTheRightsOfItsLogin() throws Exception {
        TestServer server = start(jaas().passwordRealm("activemq-domain"), "mqtt");
        MqttConnectOptions options = new MqttConnectOptions();
        options.setUserName("ann");
        options.setWill("status", "gone".getBytes(UTF_8), 1, false);
        try (Client watcher = server.host().connectAsBroker("test");
                MqttClient client = new MqttClient("tcp://127.0.0.1:" + server.port("mqtt"), "c", null)) {
            ClientConsumer wills =
                    watcher.createConsumer(ConsumerOptions.from(topic("status")).build(), () -> true);
            options.setPassword("guess".toCharArray());
            assertThatThrownBy(() -> client.connect(options)).isInstanceOf(MqttSecurityException.class);
            options.setPassword("secret".toCharArray());
            client.connect(options);
            client.disconnectForcibly(0, 1, false);

            eventually().until(() -> wills.poll(false) != null);
        }
    }

    @Test
    void aWillKeepsTheRightsOfItsLoginThroughACrash(@TempDir Path data) throws Exception {
        SecuritySettings security = security(jaas().passwordRealm("activemq-domain"));
        TestServer server = sockets.add(
                TestServer.start(TestServer.storedIn(data).andThen(settings -> settings.security(security)), "mqtt"));
        server.admin().createDestination(queue("Consumer.a.VirtualTopic.status"));
        MqttConnectOptions options = new MqttConnectOptions();
        options.setUserName("ann");
        options.setPassword("secret".toCharArray());
        options.setWill("VirtualTopic/status", "gone".getBytes(UTF_8), 1, false);
        try (MqttClient client = new MqttClient("tcp://127.0.0.1:" + server.port("mqtt"), "c", null)) {
            client.connect(options);
            server.crash();
            eventually().until(() -> !client.isConnected());
        }

        eventually().until(() -> server.size("Consumer.a.VirtualTopic.status") == 1);
    }

    @Test
    void aUserKnownOnlyByNameKeepsWhatItOwnsAndGainsNoRights() {
        TestServer server = start(jaas().passwordRealm("activemq-domain"));

        try (Client broker = server.host().connectAsBroker("test");
                Client ann = broker.onBehalfOf("ann")) {
            assertThat(ann.rights().include(Rights.Right.WRITE, queue("work"))).isFalse();
            assertThat(ann.rights().include(Rights.Right.READ, topic("ActiveMQ.Advisory.Queue")))
                    .isTrue();
        }
        assertThat(Rights.isAnother(server.host().settings().security(), "ann", "bob"))
                .isTrue();
    }

    @Test
    void anApplicationWithoutTheModulesIsToldWhichJarToAdd() throws IOException {
        try (URLClassLoader jdkOnly = new URLClassLoader(new URL[0], null)) {
            assertThatThrownBy(() -> start(jaas().passwordRealm("guests").classLoader(jdkOnly)))
                    .hasMessageContaining("org.apache.activemq:activemq-jaas");
        }
    }

    private static JaasSettings.Builder jaas() {
        return JaasSettings.builder().loginConfig(loginConfig);
    }

    private static SecuritySettings security(JaasSettings.Builder jaas) {
        return SecuritySettings.builder()
                .jaas(jaas.build())
                .authorizationEntry(AuthorizationEntry.builder(queue(">,topic://>"))
                        .write("staff")
                        .admin("staff")
                        .build())
                .authorizationEntry(AuthorizationEntry.builder(topic("ActiveMQ.Advisory.>"))
                        .read("*")
                        .admin("*")
                        .build())
                .build();
    }

    private TestServer start(JaasSettings.Builder jaas, String... connectors) {
        SecuritySettings security = security(jaas);
        return sockets.add(
                TestServer.start(settings -> settings.security(security).tls(TestKeys.settings()), connectors));
    }

    private StompSocket overTls(TestServer server, String connector) throws Exception {
        return sockets.add(new StompSocket(
                TestKeys.context().getSocketFactory().createSocket("127.0.0.1", server.port(connector))));
    }

    private static ConnectionFactory openWire(int port, String scheme) throws Exception {
        ActiveMQSslConnectionFactory factory = new ActiveMQSslConnectionFactory(scheme + "://127.0.0.1:" + port);
        factory.setKeyStore(TestKeys.STORE.toString());
        factory.setKeyStorePassword(TestKeys.PASSWORD);
        factory.setTrustStore(TestKeys.STORE.toString());
        factory.setTrustStorePassword(TestKeys.PASSWORD);
        return factory;
    }

    private static String outcomesOfActiveMq(BrokerPlugin logins, String connector) throws Exception {
        System.setProperty(JaasRealm.FILE_PROPERTY, loginConfig.toString());
        Configuration.setConfiguration(null);
        BrokerService broker = activeMq(logins);
        try {
            URI uri = broker.addConnector(connector).getConnectUri();
            broker.start();
            return outcomes(openWire(uri.getPort(), uri.getScheme()));
        } finally {
            System.clearProperty(JaasRealm.FILE_PROPERTY);
            Configuration.setConfiguration(null);
            broker.stop();
        }
    }

    /** With the same rights. Its default entry counts although another entry matches the queue. */
    private static BrokerService activeMq(BrokerPlugin logins) throws Exception {
        var staff = new org.apache.activemq.security.AuthorizationEntry();
        staff.setWrite("staff");
        staff.setAdmin("staff");
        var work = new org.apache.activemq.security.AuthorizationEntry();
        work.setQueue("work");
        work.setRead("readers");
        var advisories = new org.apache.activemq.security.AuthorizationEntry();
        advisories.setTopic("ActiveMQ.Advisory.>");
        advisories.setRead("*");
        advisories.setAdmin("*");
        DefaultAuthorizationMap rights = new DefaultAuthorizationMap(List.of(work, advisories));
        rights.setDefaultEntry(staff);
        SslContext tls = new SslContext();
        tls.setSSLContext(TestKeys.context());
        BrokerService broker = new BrokerService();
        broker.setSslContext(tls);
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.setUseShutdownHook(false);
        broker.setPlugins(new BrokerPlugin[] {logins, new AuthorizationPlugin(rights)});
        return broker;
    }

    /** The third user has a group's name, which must not make it a member. */
    private static String outcomes(ConnectionFactory factory) throws JMSException {
        return String.join(
                " ",
                outcome(factory, "ann", "secret"),
                outcome(factory, "bob", "secret"),
                outcome(factory, "staff", "secret"),
                outcome(factory, "ann", "guess"),
                outcome(factory, "ann", ""),
                outcome(factory, "nobody", "secret"),
                outcome(factory, null, null));
    }

    private static String outcome(ConnectionFactory factory, String user, String password) throws JMSException {
        String onRefusal = "refused";
        try (Connection connection = factory.createConnection(user, password)) {
            connection.start();
            onRefusal = "forbidden";
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createProducer(session.createQueue("work")).send(session.createMessage());
            return "sent";
        } catch (JMSSecurityException e) {
            return onRefusal;
        }
    }
}
