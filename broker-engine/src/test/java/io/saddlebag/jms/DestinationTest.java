package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueRequestor;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TopicSession;
import java.util.Collections;
import java.util.Enumeration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DestinationTest extends ProviderFixture {
    @Test
    void aPrefixChoosesTheKind() throws Exception {
        MessageConsumer subscriber = session.createConsumer(topic);

        send(session.createQueue("topic://prices"), "a");
        send(session.createTopic("queue://orders"), "b");
        send(session.createQueue("orders,topic://prices"), "c");

        assertThat(drain(subscriber)).containsExactly("a", "c");
        assertThat(drain(queue)).containsExactly("b", "c");
        assertThat(session.createQueue("queue://orders")).isEqualTo(queue).hasToString("queue://orders");
    }

    @Test
    void optionsAfterTheNameShapeTheConsumer() throws Exception {
        Queue exclusive = session.createQueue("orders?consumer.exclusive=true&consumer.prefetchSize=1");
        MessageConsumer ordinary = session.createConsumer(queue);
        MessageConsumer owner = session.createConsumer(exclusive);

        send(exclusive, "a");

        assertThat(exclusive.getQueueName()).isEqualTo("orders");
        assertThat(drain(ordinary)).isEmpty();
        assertThat(drain(owner)).containsExactly("a");
        assertThat(session.createConsumer(session.createQueue("other?consumer.selector=size%3E1"))
                        .getMessageSelector())
                .isEqualTo("size>1");
    }

    @ParameterizedTest
    @CsvSource({
        "consumer.exclusiv=true, consumer.exclusive",
        "consumer.exclusive=yes, true or false",
        "consumer.priority=high, whole number",
        "consumer.priority=128, to 127"
    })
    void aWrongOptionIsRefusedWithWhatIsAllowed(String option, String allowed) throws Exception {
        Queue wrong = session.createQueue("orders?" + option);

        assertThatThrownBy(() -> session.createConsumer(wrong))
                .isInstanceOf(InvalidDestinationException.class)
                .hasMessageContainingAll(option, allowed);
    }

    @Test
    void missingDestinationsAndWrongSelectorsAreRefused() {
        assertAllThrow(
                InvalidDestinationException.class,
                () -> session.createQueue(null),
                () -> session.createTopic(" "),
                () -> session.createConsumer(null),
                () -> session.createBrowser(null),
                () -> session.createConsumer(new Destination() {}),
                () -> session.createSharedConsumer(null, "a"),
                () -> session.createSharedConsumer(topic, null),
                () -> session.unsubscribe("unknown"));
        assertAllThrow(
                InvalidSelectorException.class,
                () -> session.createConsumer(queue, "=a 'b'"),
                () -> session.createBrowser(queue, "=a 'b'"),
                () -> session.createSharedDurableConsumer(topic, "a", "=a 'b'"));
    }

    @Test
    void aTemporaryQueueBelongsToItsConnection() throws Exception {
        TemporaryQueue replies = session.createTemporaryQueue();
        Session stranger = connect().createSession();
        Queue byName = stranger.createQueue(replies.getQueueName());
        MessageConsumer consumer = session.createConsumer(replies);

        stranger.createProducer(byName).send(stranger.createTextMessage("a"));
        assertThat(drain(consumer)).containsExactly("a");
        assertAllThrow(InvalidDestinationException.class, () -> stranger.createConsumer(replies));
        assertAllThrow(JMSException.class, replies::delete, ((TemporaryQueue) byName)::delete);

        session.close();
        replies.delete();
        replies.delete();
        assertAllThrow(
                InvalidDestinationException.class,
                () -> stranger.createProducer(byName).send(stranger.createMessage()));
    }

    @Test
    void aRequestorGetsItsReply() throws Exception {
        Session server = connect().createSession();
        server.createConsumer(queue)
                .setMessageListener(listener(request -> server.createProducer(request.getJMSReplyTo())
                        .send(server.createTextMessage("re: " + text(request)))));
        QueueRequestor requestor = new QueueRequestor((QueueSession) session, queue);

        assertThat(text(requestor.request(session.createTextMessage("a")))).isEqualTo("re: a");
        requestor.close();
    }

    @Test
    void aBrowserSeesADeepQueueWithoutConsumingIt() throws Exception {
        String[] texts = IntStream.range(0, 5000).mapToObj(Integer::toString).toArray(String[]::new);
        send(queue, texts);

        Enumeration<?> browsed = factory.createConnection()
                .createSession()
                .createBrowser(queue, "")
                .getEnumeration();

        assertThat(Collections.list(browsed).stream().map(message -> text((Message) message)))
                .containsExactly(texts);
        assertThat(drain(queue)).containsExactly(texts);
    }

    @Test
    void aDurableSubscriptionKeepsMessagesUntilItIsChangedOrRemoved() throws Exception {
        assertAllThrow(IllegalStateException.class, () -> session.createDurableConsumer(topic, "audit"));
        factory.setClientID("billing");
        Session named = connect().createSession();
        named.createDurableConsumer(topic, "audit").close();

        send(topic, "kept");
        MessageConsumer active = named.createDurableSubscriber(topic, "audit");
        assertThat(drain(active)).containsExactly("kept");
        assertAllThrow(
                JMSException.class,
                () -> named.unsubscribe("audit"),
                () -> named.createDurableConsumer(topic, "audit"),
                () -> named.createSharedDurableConsumer(topic, "audit"));
        active.close();

        send(topic, "lost to a new selector");
        MessageConsumer changed = named.createDurableConsumer(topic, "audit", "1 = 1", false);
        assertThat(drain(changed)).isEmpty();
        changed.close();
        named.unsubscribe("audit");
        assertThat(host.admin().subscriptions()).isEmpty();
    }

    @Test
    void noLocalLeavesOutTheConnectionsOwnMessages() throws Exception {
        MessageConsumer own = session.createConsumer(topic, null, true);
        MessageConsumer other = connect().createSession().createConsumer(topic, null, true);
        MessageConsumer onQueue = session.createConsumer(queue, null, true);

        send(topic, "a");
        send(queue, "b");

        assertThat(drain(own)).isEmpty();
        assertThat(drain(other)).containsExactly("a");
        assertThat(drain(onQueue)).containsExactly("b");
    }

    @Test
    void aQueueSessionHasNoTopicsAndATopicSessionNoQueues() throws Exception {
        QueueConnection forQueues = factory.createQueueConnection();
        QueueSession queues = forQueues.createQueueSession(false, Session.AUTO_ACKNOWLEDGE);
        TopicSession topics = factory.createTopicConnection().createTopicSession(false, Session.AUTO_ACKNOWLEDGE);

        assertAllThrow(
                IllegalStateException.class,
                queues::createTemporaryTopic,
                () -> queues.createTopic("a"),
                () -> queues.createSharedConsumer(topic, "a"),
                () -> queues.unsubscribe("a"),
                topics::createTemporaryQueue,
                () -> topics.createQueue("a"),
                () -> topics.createBrowser(queue),
                () -> forQueues.createDurableConnectionConsumer(topic, "a", null, null, 1));
    }

    @Test
    void aCompositeWithANamelessMemberIsRefused() {
        assertAllThrow(
                InvalidDestinationException.class,
                () -> session.createQueue("orders,topic://"),
                () -> session.createTopic("prices, queue:// ,news"));
    }

    @Test
    @SuppressWarnings("JdkObsolete") // A browser gives nothing else.
    void anEnumerationThatOutlivesItsBrowserFailsRatherThanLookComplete() throws Exception {
        send(queue, "a", "b");
        Session browsing = connection.createSession();
        QueueBrowser browser = session.createBrowser(queue);
        Enumeration<?> ofClosedBrowser = browser.getEnumeration();
        Enumeration<?> ofClosedSession = browsing.createBrowser(queue).getEnumeration();
        Enumeration<?> ofStoppedBroker = session.createBrowser(queue).getEnumeration();

        browser.close();
        browsing.close();
        assertAllThrow(
                IllegalStateRuntimeException.class, ofClosedBrowser::hasMoreElements, ofClosedSession::nextElement);
        host.stop();
        assertAllThrow(IllegalStateRuntimeException.class, ofStoppedBroker::hasMoreElements);
    }
}
