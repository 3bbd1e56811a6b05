package io.saddlebag.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.admin.DeadLetter;
import io.saddlebag.internal.client.jms.BrokerMessage;
import io.saddlebag.internal.client.jms.BrokerSession;
import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcknowledgementTest extends ProviderFixture {
    private final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

    @Test
    void aClientAcknowledgementCoversAllThatTheSessionDeliveredEvenByAClosedConsumer() throws Exception {
        send(queue, "a", "b", "c");
        Session client = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        MessageConsumer consumer = client.createConsumer(queue);
        Message first = next(consumer);
        next(consumer);
        consumer.close();

        first.acknowledge();
        client.close();

        assertThat(drain(queue)).containsExactly("c");
        assertAllThrow(IllegalStateException.class, first::acknowledge);
    }

    @Test
    void recoverRedeliversInOrder() throws Exception {
        send(queue, "a", "b", "c");
        Session client = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
        MessageConsumer consumer = client.createConsumer(queue);
        next(consumer);
        next(consumer);

        client.recover();

        assertThat(List.of(attempt(next(consumer)), attempt(next(consumer)), attempt(next(consumer))))
                .containsExactly("a2", "b2", "c1");
    }

    @ParameterizedTest
    @ValueSource(ints = {Session.SESSION_TRANSACTED, Session.CLIENT_ACKNOWLEDGE, BrokerSession.INDIVIDUAL_ACKNOWLEDGE})
    void closingGivesMessagesBackAndNeverDeadLettersThem(int mode) throws Exception {
        send(queue, "a", "b");
        for (int attempt = 1; attempt <= MAXIMUM_REDELIVERIES + 3; attempt++) {
            try (Connection brief = connect()) {
                Message message = next(brief.createSession(mode).createConsumer(queue));
                assertThat(attempt(message)).isEqualTo("a" + attempt);
                assertThat(message.getJMSRedelivered()).isEqualTo(attempt > 1);
            }
        }

        assertThat(drain(queue)).containsExactly("a", "b");
    }

    @Test
    void aTransactionTakesEffectAtItsCommitOrNotAtAll() throws Exception {
        Queue out = session.createQueue("out");
        send(queue, "a");
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = transacted.createConsumer(queue);
        MessageProducer producer = transacted.createProducer(out);

        producer.send(transacted.createTextMessage(attempt(next(consumer))));
        transacted.rollback();
        producer.send(transacted.createTextMessage(attempt(next(consumer))));
        consumer.close();
        producer.close();
        assertThat(drain(out)).isEmpty();
        transacted.commit();
        transacted.createProducer(out).send(transacted.createTextMessage("never committed"));
        transacted.close();

        assertThat(drain(out)).containsExactly("a2");
        assertThat(drain(queue)).isEmpty();
    }

    @Test
    void aRollbackWithACauseEndsUpOnTheDeadLetter() throws Exception {
        send(queue, "a");
        BrokerSession transacted = (BrokerSession) connection.createSession(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = transacted.createConsumer(queue);
        for (int i = 0; i <= MAXIMUM_REDELIVERIES; i++) {
            next(consumer);
            transacted.rollback(new IOException("disk full"), "billing");
        }

        Message dead = deadLetter();
        assertThat(dead.getStringProperty(DeadLetter.EXCEPTION)).contains("disk full");
        assertThat(dead.getStringProperty(DeadLetter.ROUTE_ID)).isEqualTo("billing");
    }

    @ParameterizedTest
    @ValueSource(ints = {Session.AUTO_ACKNOWLEDGE, Session.DUPS_OK_ACKNOWLEDGE, BrokerSession.INDIVIDUAL_ACKNOWLEDGE})
    void aListenerThatThrowsIsRetriedAndThenDeadLettered(int mode) throws Exception {
        send(queue, "bad", "good");
        connection.createSession(mode).createConsumer(queue).setMessageListener(listener(message -> {
            seen.add(attempt(message));
            if (text(message).equals("bad")) {
                throw new StackOverflowError("too deep");
            }
        }));

        assertThat(List.of(take(seen), take(seen), take(seen), take(seen)))
                .containsExactly("bad1", "bad2", "bad3", "good1");
        assertThat(deadLetter().getStringProperty(DeadLetter.EXCEPTION)).contains("too deep");
    }

    @ParameterizedTest
    @ValueSource(ints = {Session.CLIENT_ACKNOWLEDGE, Session.SESSION_TRANSACTED})
    void whereTheApplicationSettlesAListenerThatThrowsGetsTheNextMessage(int mode) throws Exception {
        send(queue, "a", "b");
        Session manual = connection.createSession(mode);
        manual.createConsumer(queue).setMessageListener(listener(message -> {
            seen.add(attempt(message));
            throw new IllegalArgumentException("expected by the test");
        }));

        assertThat(List.of(take(seen), take(seen))).containsExactly("a1", "b1");
        manual.close();
        assertThat(drain(queue)).containsExactly("a", "b");
    }

    @Test
    void aListenerInAutomaticModeCanRecoverItsMessage() throws Exception {
        send(queue, "a", "b");
        Session automatic = connection.createSession();
        automatic.createConsumer(queue).setMessageListener(listener(message -> {
            seen.add(attempt(message));
            if (attempt(message).equals("a1")) {
                automatic.recover();
            }
        }));

        assertThat(List.of(take(seen), take(seen), take(seen))).containsExactly("a1", "a2", "b1");
    }

    @Test
    void individualMessagesAreSettledInAnyOrderFromAnyThread() throws Exception {
        send(queue, "acknowledged", "unsettled", "done", "released", "failed");
        Session individual = connection.createSession(BrokerSession.INDIVIDUAL_ACKNOWLEDGE);
        MessageConsumer consumer = individual.createConsumer(queue);
        List<BrokerMessage> messages = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            messages.add((BrokerMessage) next(consumer));
        }
        consumer.close();

        CompletableFuture.runAsync(() -> {
                    messages.get(2).done();
                    messages.get(4).failed(new IOException("no"), null);
                    messages.get(3).release(true);
                    messages.get(2).release(true);
                })
                .get();
        messages.get(0).acknowledge();

        assertThat(drain(queue)).containsExactly("released", "failed");
        individual.close();
        messages.get(1).done();
        assertThat(drain(queue)).containsExactly("unsettled");
    }

    @Test
    void eachModeRefusesWhatBelongsToAnother() throws Exception {
        Session transacted = connection.createSession(true, 99);

        assertThat(transacted.getAcknowledgeMode()).isEqualTo(Session.SESSION_TRANSACTED);
        assertAllThrow(IllegalStateException.class, session::commit, session::rollback, transacted::recover);
        assertAllThrow(
                JMSException.class, () -> connection.createSession(99), () -> connection.createSession(false, -1));
    }

    private static String attempt(Message message) throws JMSException {
        return text(message) + message.getIntProperty("JMSXDeliveryCount");
    }
}
