package io.saddlebag.internal.replicas;

import static io.saddlebag.internal.replicas.ReplicaSet.await;
import static io.saddlebag.internal.replicas.ReplicaSet.host;
import static io.saddlebag.internal.replicas.TakeoverTest.drain;
import static io.saddlebag.internal.replicas.TakeoverTest.numbers;
import static io.saddlebag.internal.replicas.TakeoverTest.open;
import static io.saddlebag.internal.replicas.TakeoverTest.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.Broker;
import io.saddlebag.admin.BrokerState;
import io.saddlebag.admin.ConsumerFigures;
import io.saddlebag.camel.BrokerComponent;
import io.saddlebag.config.PolicyEntry;
import io.saddlebag.config.SlowConsumerStrategy;
import io.saddlebag.config.TransportConnector;
import io.saddlebag.jms.BrokerConnectionFactory;
import io.saddlebag.support.LinkRelay;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAResource;
import org.apache.activemq.ActiveMQConnection;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQXAConnectionFactory;
import org.apache.activemq.command.XATransactionId;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;
import org.apache.camel.impl.DefaultCamelContext;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.support.GenericXmlApplicationContext;
import org.springframework.core.io.ByteArrayResource;

/** The less common ways to set a standby up, to ask after it and to reach it. */
@Tag("slow")
class StandbyDoorsTest {
    @TempDir
    private Path directory;

    private ReplicaSet replicas;

    @BeforeEach
    void create() {
        replicas = new ReplicaSet(directory);
    }

    @AfterEach
    void stop() throws IOException {
        replicas.close();
    }

    @Test
    void springXmlMakesAStandby() {
        Broker owner = replicas.start();
        String xml =
                """
                <beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                       xsi:schemaLocation="
                           http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://saddlebag.io/schema/broker http://saddlebag.io/schema/broker/saddlebag.xsd">
                  <bean id="database" class="org.h2.jdbcx.JdbcDataSource">
                    <property name="URL" value="jdbc:h2:mem:replicas;DB_CLOSE_DELAY=-1"/>
                  </bean>
                  <broker xmlns="http://saddlebag.io/schema/broker" brokerName="xml" dataDirectory="%s" replicas="true">
                    <persistenceAdapter>
                      <jdbcPersistenceAdapter dataSource="#database" tablePrefix="%s"/>
                    </persistenceAdapter>
                  </broker>
                </beans>
                """.formatted(directory.resolve("xml"), replicas.store().build().tablePrefix());

        try (var spring = new GenericXmlApplicationContext(new ByteArrayResource(xml.getBytes(UTF_8)))) {
            Broker standby = spring.getBean(Broker.class);
            send(open(standby), "order");
            assertThat(standby.state()).isEqualTo(BrokerState.STANDBY);
        }
        assertThat(drain(owner)).containsExactly("order");
    }

    @Test
    void camelIsReadyWhileTheStandbyHasAnOwner() throws Exception {
        replicas.start();
        LinkRelay relay = replicas.relay();
        try (CamelContext camel = new DefaultCamelContext()) {
            BrokerComponent component = new BrokerComponent();
            component.setConnectionFactory(replicas.start().connectionFactory());
            camel.addComponent("broker", component);
            RouteBuilder.addRoutes(camel, routes -> routes.from("broker:orders").stop());
            camel.start();

            await(() -> readiness(camel) == HealthCheck.State.UP);
            relay.close();
            await(() -> readiness(camel) == HealthCheck.State.DOWN);
        }
    }

    private static HealthCheck.State readiness(CamelContext camel) {
        return HealthCheckHelper.invoke(camel, "component:broker", Collections.emptyMap())
                .orElseThrow()
                .getState();
    }

    @Test
    void mqttOverWebSocketReachesTheOwner() throws Exception {
        listening("ws");
        int port = listening("ws").getPort();
        CompletableFuture<String> heard = new CompletableFuture<>();
        try (MqttClient client = new MqttClient("ws://127.0.0.1:" + port, "browser", new MemoryPersistence())) {
            client.connect();
            client.subscribe("news", (topic, message) -> heard.complete(new String(message.getPayload(), UTF_8)));
            client.publish("news", "goal".getBytes(UTF_8), 1, false);

            assertThat(heard.get(20, TimeUnit.SECONDS)).isEqualTo("goal");
            client.disconnect();
        }
    }

    @Test
    void wireClientsOfTheOwnerAndOfAStandbyAreDealtEvenSharesThatABrowserSees() throws Exception {
        List<URI> addresses = List.of(listening("tcp"), listening("tcp"));
        Broker owner = replicas.owner();
        try (JMSContext here = new ActiveMQConnectionFactory(addresses.get(0)).createContext();
                JMSContext there = new ActiveMQConnectionFactory(addresses.get(1)).createContext()) {
            for (JMSContext client : List.of(here, there)) {
                client.createConsumer(client.createQueue("orders"));
                // Answered only after the consumer has asked for its first message.
                client.createTemporaryQueue();
            }
            JMSContext sender = owner.connectionFactory().createContext(JMSContext.SESSION_TRANSACTED);
            numbers(0, 100).forEach(text -> send(sender, text));
            sender.commit();

            await(() -> inFlight(owner).stream().mapToLong(Long::longValue).sum() == 100);
            assertThat(inFlight(owner)).allSatisfy(share -> assertThat(share).isBetween(40L, 60L));
            Enumeration<?> browsed =
                    sender.createBrowser(sender.createQueue("orders")).getEnumeration();
            assertThat(Collections.list(browsed)).hasSize(100);
        }
    }

    @Test
    void aStandbysWireClientWithAFullPrefetchHoldsUpNoOther() {
        URI owners = listening("tcp");
        URI standbys = listening("tcp");
        try (JMSContext full = new ActiveMQConnectionFactory(standbys + "?jms.prefetchPolicy.all=3").createContext();
                JMSContext other = new ActiveMQConnectionFactory(owners).createContext()) {
            List.of(full, other).forEach(client -> client.createConsumer(client.createQueue("orders")));
            Broker owner = replicas.owner();
            JMSContext sender = open(owner);
            numbers(0, 30).forEach(text -> send(sender, text));

            await(() -> inFlight(owner).containsAll(List.of(3L, 27L)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aPreparedReceiveThatIsRolledBackComesOnceMoreOnEitherReplica(int replica) throws Exception {
        URI address = List.of(listening("tcp"), listening("tcp")).get(replica);
        JMSContext sender = open(replicas.owner());
        send(sender, "order");
        try (XAConnection connection = new ActiveMQXAConnectionFactory(
                        address + "?jms.redeliveryPolicy.initialRedeliveryDelay=0")
                .createXAConnection()) {
            connection.start();
            XASession session = connection.createXASession();
            XAResource resource = session.getXAResource();
            MessageConsumer consumer = session.createConsumer(session.createQueue("orders"));
            List<String> received = new ArrayList<>();
            for (int attempt = 0; attempt < 4; attempt++) {
                XATransactionId xid = new XATransactionId();
                xid.setGlobalTransactionId(new byte[] {(byte) attempt});
                xid.setBranchQualifier(new byte[1]);
                resource.start(xid, XAResource.TMNOFLAGS);
                received.add(((TextMessage) consumer.receive(20_000)).getText());
                resource.end(xid, XAResource.TMSUCCESS);
                resource.prepare(xid);
                if (attempt < 2) {
                    resource.rollback(xid);
                } else {
                    resource.commit(xid, false);
                    send(sender, "next");
                }
            }
            assertThat(received).containsExactly("order", "order", "order", "next");
        }
        assertThat(drain(replicas.owner())).containsExactly("next");
    }

    @Test
    void aStandbysSlowWireClientIsAborted() throws Exception {
        Broker owner = replicas.start(settings -> settings.policy(PolicyEntry.defaultEntry()
                .slowConsumerStrategy(SlowConsumerStrategy.abortSlowAckConsumer()
                        .checkPeriod(Duration.ofMillis(20))
                        .maxTimeSinceLastAck(Duration.ofMillis(20))
                        .maxSlowDuration(Duration.ofMillis(20))
                        .abortConnection(true)
                        .build())
                .build()));
        CompletableFuture<JMSException> aborted = new CompletableFuture<>();
        Connection slow = new ActiveMQConnectionFactory(listening("tcp")).createConnection();
        slow.setExceptionListener(aborted::complete);
        Session session = slow.createSession();
        session.createConsumer(session.createQueue("orders"));

        send(open(owner), "never acknowledged");

        assertThat(aborted).succeedsWithin(Duration.ofSeconds(20));
        await(() -> inFlight(owner).isEmpty());
        ((ActiveMQConnection) slow).getTransport().stop();
    }

    @Test
    void aUrlAloneCannotMakeAReplicaAndSaysWhy() {
        assertThatThrownBy(() -> new BrokerConnectionFactory("vm://url?broker.persistent=false&broker.replicas=true")
                        .createContext())
                .hasMessageContaining("replicas=true, which needs the JDBC store");
    }

    private static List<Long> inFlight(Broker owner) {
        return owner.admin().consumers().stream()
                .filter(consumer -> consumer.destination().name().equals("orders"))
                .map(ConsumerFigures::inFlightCount)
                .map(Number::longValue)
                .toList();
    }

    private URI listening(String scheme) {
        TransportConnector connector = TransportConnector.of("wire", URI.create(scheme + "://127.0.0.1:0"));
        return host(replicas.start(settings -> settings.connector(connector)))
                .connectorUris()
                .get("wire");
    }
}
