package io.saddlebag.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.jolokia.json.JSONObject;
import org.jolokia.json.parser.JSONParser;
import org.jolokia.jvmagent.JolokiaServer;
import org.jolokia.jvmagent.JvmAgentConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The MBeans over HTTP, through Jolokia's JVM agent. */
class JolokiaTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static JolokiaServer agent;

    private final MonitoredBroker broker =
            new MonitoredBroker(settings -> settings.useJmx(true).jmxDomain("org.apache.activemq"));
    private final String root = "org.apache.activemq:type=Broker,brokerName=" + broker.host.name();
    private final String queues = root + ",destinationType=Queue,destinationName=";

    @BeforeAll
    static void startAgent() throws IOException {
        agent = new JolokiaServer(
                new JvmAgentConfig("host=127.0.0.1,port=0,discoveryEnabled=false,disableDetectors=true"));
        agent.start();
    }

    @AfterAll
    static void stopAgent() {
        agent.stop();
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void readsEveryQueueByPatternAsCollectorsDo() throws Exception {
        broker.send("orders", "one");
        broker.send("orders", "two");
        broker.send("invoices", "one");

        Map<?, ?> all = (Map<?, ?>) call(Map.of("type", "read", "mbean", queues + "*"));

        assertThat(all.values())
                .extracting(queue -> ((Map<?, ?>) queue).get("Name") + "=" + ((Map<?, ?>) queue).get("QueueSize"))
                .containsExactlyInAnyOrder("orders=2", "invoices=1");
        Map<?, ?> whole = (Map<?, ?>) call(Map.of("type", "read", "mbean", root));
        assertThat(whole.get("TotalEnqueueCount")).isEqualTo(3L);
        assertThat(whole.get("Queues").toString()).contains("destinationName=orders");
    }

    @Test
    void sendsBrowsesAndRetriesADeadLetter() throws Exception {
        exec(root, "addQueue", "orders");
        Object id = exec(
                queues + "orders", "sendTextMessage(java.util.Map,java.lang.String)", Map.of("region", "EU"), "hello");
        broker.fail("orders");

        Map<?, ?> letter = (Map<?, ?>) ((List<?>) exec(queues + "DLQ.orders", "browse()")).get(0);
        assertThat(letter.get("Text")).isEqualTo("hello");
        assertThat(letter.get("StringProperties").toString()).contains("EU", "no stock");

        assertThat(exec(queues + "DLQ.orders", "retryMessage", id)).isEqualTo(true);
        assertThat(call(Map.of("type", "read", "mbean", queues + "orders", "attribute", "QueueSize")))
                .isEqualTo(1L);
        exec(queues + "orders", "purge()");
        assertThat(broker.size("orders")).isZero();
    }

    @CanIgnoreReturnValue
    private static Object exec(String bean, String operation, Object... arguments) throws Exception {
        return call(Map.of("type", "exec", "mbean", bean, "operation", operation, "arguments", List.of(arguments)));
    }

    private static Object call(Map<String, Object> request) throws Exception {
        JSONObject json = new JSONObject();
        json.putAll(request);
        HttpRequest post = HttpRequest.newBuilder(URI.create(agent.getUrl()))
                .POST(HttpRequest.BodyPublishers.ofString(json.toJSONString()))
                .build();
        String body = HTTP.send(post, HttpResponse.BodyHandlers.ofString()).body();
        JSONObject response = new JSONParser().parse(body, JSONObject.class);
        assertThat(response.get("status")).as(body).isEqualTo(200L);
        return response.get("value");
    }
}
