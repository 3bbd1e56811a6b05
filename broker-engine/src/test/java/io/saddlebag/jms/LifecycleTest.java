package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends ProviderFixture {
    private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
    private final CountDownLatch proceed = new CountDownLatch(1);

    @AfterEach
    void letListenersGo() {
        proceed.countDown();
    }

    @Test
    void aStoppedConnectionDeliversNothingAndLeavesMessagesToOthers() throws Exception {
        Connection stopped = connect();
        MessageConsumer consumer = stopped.createSession().createConsumer(queue);
        Future<Message> receive = blockedIn(consumer::receive);
        stopped.stop();
        Future<Message> other = blockedIn(connection.createSession().createConsumer(queue)::receive);

        send(queue, "a", "b");
        assertThat(text(other.get())).isEqualTo("a");
        assertThat(receive).isNotDone();

        stopped.start();
        assertThat(text(receive.get())).isEqualTo("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"consumer", "session", "connection"})
    void aCloseMakesABlockedReceiveReturnNull(String what) throws Exception {
        MessageConsumer consumer = session.createConsumer(queue);
        Future<Message> receive = blockedIn(consumer::receive);

        Map.of("consumer", consumer, "session", session, "connection", connection)
                .get(what)
                .close();

        assertThat(receive.get()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stop", "consumer", "session", "connection"})
    void aStopOrCloseWaitsForTheListenerWhichCanStillCommit(String what) throws Exception {
        Queue out = session.createQueue("out");
        send(queue, "a", "b");
        Connection closing = connect();
        Session transacted = closing.createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = transacted.createConsumer(queue);
        consumer.setMessageListener(listener(message -> {
            events.add("entered");
            proceed.await();
            transacted.createProducer(out).send(message);
            transacted.commit();
        }));
        take(events);

        Future<?> ending = blockedRunning(Map.<String, Step>of(
                        "stop",
                        closing::stop,
                        "consumer",
                        consumer::close,
                        "session",
                        transacted::close,
                        "connection",
                        closing::close)
                .get(what));
        proceed.countDown();
        ending.get();

        assertThat(drain(out)).containsExactly("a");
        assertThat(drain(queue)).containsExactly("b");
    }

    @Test
    void aListenerMayCloseItsConsumerButNothingThatWouldWaitForIt() throws Exception {
        send(queue, "a", "b");
        Session own = connection.createSession();
        MessageConsumer consumer = own.createConsumer(queue);
        consumer.setMessageListener(listener(message -> {
            assertAllThrow(IllegalStateException.class, own::close, connection::stop, connection::close);
            consumer.close();
            events.add(text(message));
            proceed.await();
        }));

        assertThat(take(events)).isEqualTo("a");
        Future<?> closing = blockedRunning(own::close);
        proceed.countDown();
        closing.get();
        assertThat(drain(queue)).containsExactly("b");
    }

    @Test
    void aSessionsListenersShareOneThreadThatEndsWithIt() throws Exception {
        Session listening = connection.createSession();
        listening.createConsumer(queue).setMessageListener(message -> events.add(Thread.currentThread()));
        listening.createConsumer(topic).setMessageListener(message -> {
            events.add(Thread.currentThread());
            Thread.currentThread().interrupt();
        });
        send(queue, "a");
        send(topic, "b");

        Thread thread = (Thread) take(events);
        assertThat(take(events)).isSameAs(thread).isNotSameAs(Thread.currentThread());
        patiently().until(() -> thread.getState() == Thread.State.WAITING);
        listening.close();
        patiently().until(() -> !thread.isAlive());
    }

    @Test
    void aSessionThatIsBusyWithOneQueueDoesNotHoldUpAnother() throws Exception {
        Queue slow = session.createQueue("slow");
        Session busy = connection.createSession();
        busy.createConsumer(queue).setMessageListener(message -> events.add("busy session"));
        busy.createConsumer(slow).setMessageListener(listener(message -> {
            events.add("entered");
            proceed.await();
        }));
        send(slow, "a");
        take(events);
        Future<Message> idle = blockedIn(connection.createSession().createConsumer(queue)::receive);

        send(queue, "b");

        assertThat(text(idle.get())).isEqualTo("b");
    }

    @Test
    void theHeirToAnExclusiveQueueGetsWhatAClosingSessionGivesBackFirst() throws Exception {
        Queue exclusive = session.createQueue("orders?consumer.exclusive=true");
        for (int round = 0; round < 50; round++) {
            Session owner = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
            MessageConsumer consumer = owner.createConsumer(exclusive);
            try (Session heir = connection.createSession()) {
                heir.createConsumer(exclusive).setMessageListener(message -> events.add(text(message)));
                send(queue, "a", "b");
                next(consumer);

                owner.close();

                assertThat(List.of(take(events), take(events))).containsExactly("a", "b");
            }
        }
    }

    @Test
    void aConsumerCanGoFromListeningToReceiving() throws Exception {
        MessageConsumer consumer = connection.createSession().createConsumer(queue);
        consumer.setMessageListener(message -> events.add(text(message)));
        send(queue, "a");
        assertThat(take(events)).isEqualTo("a");
        assertAllThrow(IllegalStateException.class, consumer::receiveNoWait);

        connection.stop();
        consumer.setMessageListener(null);
        connection.start();
        Future<Message> receive = blockedIn(consumer::receive);
        send(queue, "b");

        assertThat(text(receive.get())).isEqualTo("b");
    }

    @Test
    void aReceiveEndsAtItsTimeoutOrAnInterrupt() throws Exception {
        MessageConsumer consumer = session.createConsumer(queue);
        assertThat(consumer.receive(1)).isNull();

        Thread.currentThread().interrupt();
        assertThatThrownBy(consumer::receive)
                .isInstanceOf(JMSException.class)
                .hasCauseInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void everyMessageArrivesOnceAmongConsumersThatComeAndGo() throws Exception {
        int count = 5000;
        for (int i = 0; i < 2; i++) {
            Session listening = connect().createSession();
            listening.createConsumer(queue).setMessageListener(message -> events.add(text(message)));
            listening.createConsumer(queue).setMessageListener(message -> events.add(text(message)));
        }
        CompletableFuture<Void> fickle = CompletableFuture.runAsync(() -> {
            while (proceed.getCount() > 0) {
                try (JMSContext context = factory.createContext()) {
                    Optional.ofNullable(context.createConsumer(queue).receiveBody(String.class, 1))
                            .ifPresent(events::add);
                }
            }
        });
        String[] texts = IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);

        send(queue, texts);

        patiently().until(() -> events.size() >= count);
        proceed.countDown();
        fickle.get();
        assertThat(events).hasSize(count);
        assertThat(new HashSet<>(events)).hasSize(count);
    }

    @Test
    void whenTheBrokerStopsEveryoneHearsAndTheFactoryWorksAfterARestart() throws Exception {
        connection.setExceptionListener(problem -> events.add(
                Optional.ofNullable(catchThrowable(connection::close)).orElse(problem)));
        Connection other = connect();
        Session abandoned = other.createSession(Session.SESSION_TRANSACTED);
        abandoned.createProducer(queue).send(abandoned.createMessage());
        Future<Message> receive = blockedIn(other.createSession().createConsumer(topic)::receive);

        host.stop();

        assertThat((Throwable) take(events)).hasMessageContaining("connection was lost");
        assertThatThrownBy(receive::get).hasCauseInstanceOf(JMSException.class);
        assertAllThrow(JMSException.class, abandoned::commit, other::createSession, factory::createConnection);
        other.close();

        host.start();
        session = connect().createSession();
        send(queue, "again");
        assertThat(drain(queue)).containsExactly("again");
    }

    @Test
    void everyMethodOfAClosedObjectRefuses() throws Exception {
        MessageProducer producer = session.createProducer(queue);
        MessageConsumer consumer = session.createConsumer(queue);
        QueueBrowser browser = session.createBrowser(queue);
        JMSContext context = factory.createContext();
        context.close();
        connection.close();

        Map<Class<?>, AutoCloseable> closed = Map.of(
                QueueConnection.class,
                connection,
                TopicConnection.class,
                connection,
                QueueSession.class,
                session,
                TopicSession.class,
                session,
                QueueSender.class,
                producer,
                TopicPublisher.class,
                producer,
                QueueReceiver.class,
                consumer,
                TopicSubscriber.class,
                consumer,
                QueueBrowser.class,
                browser,
                JMSContext.class,
                context);
        for (Map.Entry<Class<?>, AutoCloseable> entry : closed.entrySet()) {
            entry.getValue().close();
            for (Method method : entry.getKey().getMethods()) {
                if (!Set.of("close", "run").contains(method.getName())) {
                    Object[] blanks = Stream.of(method.getParameterTypes())
                            .map(type -> Array.get(Array.newInstance(type, 1), 0))
                            .toArray();
                    assertThat(catchThrowable(() -> method.invoke(entry.getValue(), blanks)))
                            .as(method.toString())
                            .cause()
                            .isInstanceOfAny(IllegalStateException.class, IllegalStateRuntimeException.class);
                }
            }
        }
    }

    @Test
    void aClientIdIsSetOnceBeforeUseAndIsFreeAgainAfterAClose() throws Exception {
        Connection first = factory.createConnection();
        Connection second = factory.createConnection();
        first.setExceptionListener(events::add);
        first.setClientID("billing");

        assertAllThrow(
                IllegalStateException.class, () -> first.setClientID("other"), () -> connection.setClientID("late"));
        assertAllThrow(
                InvalidClientIDException.class, () -> second.setClientID("billing"), () -> second.setClientID(""));
        first.close();
        second.setClientID("billing");
        assertThat(second.getClientID()).isEqualTo("billing");
    }
}
