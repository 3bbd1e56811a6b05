package io.saddlebag.internal.replicas;

import static io.saddlebag.internal.replicas.ReplicaSet.await;
import static io.saddlebag.internal.replicas.ReplicaSet.host;
import static io.saddlebag.internal.replicas.TakeoverTest.drain;
import static io.saddlebag.internal.replicas.TakeoverTest.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.Broker;
import io.saddlebag.admin.BrokerState;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.config.Address;
import io.saddlebag.config.Limit;
import io.saddlebag.config.SystemUsage;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.IdSource;
import io.saddlebag.support.LinkRelay;
import jakarta.jms.JMSContext;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.SuspendableService;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Routes that take their next messages while the database is kept from committing. */
@Tag("slow")
class PendingCommitsTest extends OnReplicas {
    private static final int MESSAGES = 30;
    private static final List<String> ALL = numbers(0, MESSAGES);

    private final AtomicInteger commits = new AtomicInteger();
    private final AtomicBoolean writing = new AtomicBoolean();
    private final List<String> unmarked = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> mayCommit = CompletableFuture.completedFuture(null);
    private Broker owner;

    @BeforeEach
    void startOwner() {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:pending;DB_CLOSE_DELAY=-1");
        replicas = new ReplicaSet(directory, gated(DataSource.class, h2));
        owner = replicas.start(settings -> settings.usage(SystemUsage.builder()
                .storeLimit(Limit.bytes(200_000))
                .sendFailIfNoSpaceAfterTimeout(Duration.ZERO)
                .build()));
        try (JMSContext context = owner.connectionFactory().createContext(JMSContext.SESSION_TRANSACTED)) {
            ALL.forEach(text ->
                    context.createProducer().setProperty("JMSXGroupID", "one").send(context.createQueue("in"), text));
            context.commit();
        }
    }

    @AfterEach
    void letCommit() {
        mayCommit.complete(null);
    }

    /** A write is held before its first statement, so that it has no lock for a new owner to wait for. */
    private void beforeCallOfWriter(String method) {
        if (method.equals("commit") || method.equals("rollback")) {
            writing.set(false);
        } else if (method.startsWith("execute") && !writing.getAndSet(true)) {
            CompletableFuture<Void> gate = mayCommit;
            commits.incrementAndGet();
            gate.join();
        }
    }

    private <T> T gated(Class<T> type, T real) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (Thread.currentThread().getName().contains("writer")) {
                beforeCallOfWriter(method.getName());
            }
            try {
                Object result = method.invoke(real, arguments);
                if (result instanceof PreparedStatement statement) {
                    return gated(PreparedStatement.class, statement);
                }
                return result instanceof Connection connection ? gated(Connection.class, connection) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return type.cast(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Returns when the route has run for every message, with the first commit under way and the rest behind it. */
    private Application runAhead(Broker broker, boolean transacted) throws Exception {
        Application application = new Application(broker);
        application.start(routes -> routes.from(
                        "broker:in" + (transacted ? "?transacted=true&maxPendingCommits=100" : ""))
                .process(exchange -> {
                    if (application.seen.isEmpty()) {
                        mayCommit = new CompletableFuture<>();
                        commits.set(0);
                    }
                    if (!exchange.getMessage().getHeader("JMSRedelivered", Boolean.class)) {
                        unmarked.add(exchange.getMessage().getBody(String.class));
                    }
                })
                .process(application.see)
                .to("broker:orders"));
        await(() -> application.seen.size() == MESSAGES && commits.get() == 1);
        return application;
    }

    /** A route that is not transacted may repeat an input whose acknowledgement was lost, but it loses none. */
    private void assertAllMoved(Application application, boolean transacted) {
        await(() -> size("in") == 0);
        application.camel.stop();
        List<String> moved = drain(replicas.owner());
        assertThat(transacted ? moved : moved.stream().distinct().toList()).isEqualTo(ALL);
        assertThat(moved).hasSizeLessThanOrEqualTo(MESSAGES + 2);
        assertThat(unmarked).isEqualTo(ALL);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOwnersExchangesShareACommit(boolean transacted) throws Exception {
        assertShareACommit(runAhead(owner, transacted));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStandbysExchangesShareACommit(boolean transacted) throws Exception {
        assertShareACommit(runAhead(replicas.start(), transacted));
    }

    private void assertShareACommit(Application application) {
        assertThat(size("in")).as("inputs that are not acknowledged").isEqualTo(MESSAGES);
        letCommit();

        await(() -> size("orders") == MESSAGES);
        assertThat(commits.get()).isLessThan(MESSAGES / 3);
        assertAllMoved(application, true);
        assertThat(application.seen).isEqualTo(ALL);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLinkIsCutWithCommitsPending(boolean transacted) throws Exception {
        LinkRelay relay = replicas.relay();
        Application application = runAhead(replicas.start(), transacted);

        relay.cut();
        await(() -> relay.links() == 2);
        letCommit();

        assertAllMoved(application, transacted);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOwnerDiesBeforeItsAnswerArrivesWithCommitsPending(boolean transacted) throws Exception {
        LinkRelay relay = replicas.relay();
        Application application = runAhead(replicas.start(), transacted);

        relay.dropAnswers();
        letCommit();
        await(() -> size("orders") == 1);
        host(owner).crash();

        assertAllMoved(application, transacted);
    }

    @Test
    void aShutdownGivesUpAStandbysLastSendsThatTheOwnerHolds() throws Exception {
        fillStore();
        Application application = new Application(replicas.start());
        application.start(routes -> routes.from("broker:in")
                .process(application.see)
                .process(exchange -> {
                    // The first send is answered, and small enough to fit. The others are held.
                    if (application.seen.size() == 1) {
                        mayCommit = new CompletableFuture<>();
                    } else {
                        exchange.getMessage().setBody(new byte[25_000]);
                    }
                })
                .to("broker:full"));
        await(() -> application.seen.size() == MESSAGES);
        letCommit();

        application.camel.stop();

        assertThat(application.camel.getShutdownStrategy().isTimeoutOccurred()).isFalse();
        assertThat(size("in")).isEqualTo(MESSAGES - 1);
    }

    @ParameterizedTest
    @CsvSource({"'', 30", "'', 3", "?transacted=true, 2", "?transacted=true&maxPendingCommits=100, 30"})
    void aShutdownGivesUpAHeldCommitThatFollowsNoOther(String options, int runs) throws Exception {
        fillStore();
        Application application = new Application(replicas.start());
        application.camel.getShutdownStrategy().setTimeout(15);
        Supplier<SuspendableService> consumer =
                () -> (SuspendableService) application.camel.getRoutes().get(0).getConsumer();
        application.start(routes -> routes.from("broker:in" + options)
                .process(application.see)
                .process(exchange -> {
                    if (application.seen.size() == 1) {
                        consumer.get().suspend();
                    } else if (application.seen.size() == 3 && runs == 3) {
                        // This waits for the held commit.
                        owner.admin().send(Address.queue("notes"), NewMessage.text("note"));
                    } else {
                        exchange.getMessage().setBody(new byte[25_000]);
                    }
                })
                .to("broker:full"));
        await(() -> size("in") == MESSAGES - 1
                && application.camel.getInflightRepository().size() == 0);
        consumer.get().resume();
        await(() -> application.seen.size() == runs);

        application.camel.stop();

        assertThat(application.camel.getShutdownStrategy().isTimeoutOccurred()).isFalse();
        assertThat(size("in")).isEqualTo(MESSAGES - 1);
    }

    private void fillStore() {
        ClientProducer filler = host(owner).connectAsBroker("test").createProducer(null);
        IdSource ids = new IdSource();
        assertThatThrownBy(() -> IntStream.range(0, 10_000)
                        .forEach(i -> filler.sendIfRoom(Envelope.builder(ids.next(), Address.queue("full"))
                                .persistent(true)
                                .body(new Body.Text("x".repeat(20_000)))
                                .build())))
                .hasMessageContaining("store limit");
    }

    @Test
    void aCombinedCommitWhoseAnswerWasLostWithItsOwnerIsNotRepeated() throws Exception {
        LinkRelay relay = replicas.relay();
        Application application = runAhead(replicas.start(), true);
        CompletableFuture<Void> first = mayCommit;
        mayCommit = new CompletableFuture<>();
        first.complete(null);
        await(() -> commits.get() == 2);

        relay.dropAnswers();
        letCommit();
        await(() -> size("orders") > 1);
        host(owner).crash();

        assertAllMoved(application, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOwnerLosesItsLeaseWithItsOwnCommitsPending(boolean transacted) throws Exception {
        Broker standby = replicas.start(settings -> settings.lockAcquireSleepInterval(Duration.ofMillis(20)));
        Application application = runAhead(owner, transacted);

        replicas.sql("UPDATE #LEASE SET expires_at = 0");
        await(() -> standby.state() == BrokerState.ACTIVE);
        letCommit();

        assertAllMoved(application, transacted);
    }
}
