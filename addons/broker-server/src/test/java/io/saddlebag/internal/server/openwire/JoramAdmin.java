package io.saddlebag.internal.server.openwire;

import io.saddlebag.internal.server.TestServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.objectweb.jtests.jms.admin.Admin;

/** Gives each case of the Joram suite a broker of its own, reached with ActiveMQ's client over TCP. */
public final class JoramAdmin implements Admin {
    private final Map<String, Object> bound = new HashMap<>();
    private TestServer server;

    @Override
    public String getName() {
        return "Saddlebag over OpenWire";
    }

    @Override
    public void startServer() {
        server = TestServer.start("tcp");
    }

    @Override
    public void stopServer() {
        server.close();
    }

    /** Any name that is not a destination's is a connection factory's. */
    @Override
    public Context createContext() throws NamingException {
        ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory(server.uri("tcp"));
        factory.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
        // The suite checks that a list is refused as a property, which by default this client allows.
        factory.setNestedMapAndListEnabled(false);
        factory.setTrustedPackages(List.of("java.lang", "java.util"));
        return new InitialContext(true) {
            @Override
            public Object lookup(String name) {
                return bound.getOrDefault(name, factory);
            }
        };
    }

    @Override
    public void createQueue(String name) {
        bound.put(name, new ActiveMQQueue(name));
    }

    @Override
    public void deleteQueue(String name) {
        bound.remove(name);
    }

    @Override
    public void createTopic(String name) {
        bound.put(name, new ActiveMQTopic(name));
    }

    @Override
    public void deleteTopic(String name) {
        bound.remove(name);
    }

    @Override
    public void createConnectionFactory(String name) {}

    @Override
    public void deleteConnectionFactory(String name) {}

    @Override
    public void createQueueConnectionFactory(String name) {}

    @Override
    public void deleteQueueConnectionFactory(String name) {}

    @Override
    public void createTopicConnectionFactory(String name) {}

    @Override
    public void deleteTopicConnectionFactory(String name) {}

    @Override
    public void start() {}

    @Override
    public void stop() {}
}
