package io.saddlebag.internal.server.mqtt;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.SecuritySettings;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.server.net.Fault;
import io.saddlebag.internal.time.Timer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps each will in the store from its CONNECT until the commit that publishes it, or a farewell. Thread-safe. */
final class Wills {
    private static final String SPACE = "mqtt.wills";

    /** How long a client that returns waits for its last will, which flow control may hold. */
    private static final int RETURN_SECONDS = 2;

    private record Delayed(Will will, Timer.Alarm alarm) {}

    private final Client store;
    private final Retained retained;
    private final Timer timer;
    private final Executor chores;

    // By client id.
    private final Map<String, Delayed> delayed = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Void>> publishing = new ConcurrentHashMap<>();

    Wills(Client store, Retained retained, Timer timer, Executor chores) {
        this.store = store;
        this.retained = retained;
        this.timer = timer;
        this.chores = chores;
    }

    List<Will> stored(SecuritySettings security) {
        return store.state(SPACE).entrySet().stream()
                .map(record -> Will.decode(record.getKey(), record.getValue(), security))
                .toList();
    }

    CompletableFuture<Void> save(Will will) {
        return put(will, will.encode());
    }

    CompletableFuture<Void> delete(Will will) {
        return put(will, null);
    }

    private CompletableFuture<Void> put(Will will, byte @Nullable [] record) {
        try {
            Transaction transaction = store.begin();
            transaction.putState(SPACE, will.recordName(), record);
            return transaction.commitAsync();
        } catch (BrokerException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Publishes it once its delay has passed or its session has ended. */
    void publishWhenDue(Will will, @Nullable MqttSession session) {
        long seconds = session == null ? 0 : Math.min(will.delaySeconds(), session.expirySeconds);
        if (session == null || seconds == 0) {
            publish(will);
            return;
        }
        long due = session.disconnectedAt + seconds * 1000;
        publishDelayed(will.clientId());
        // Computed under the map's lock, so that the alarm cannot ring before its will is there.
        delayed.compute(
                will.clientId(),
                (id, none) -> new Delayed(will, timer.atSteady(timer.toSteady(due), () -> publishDelayed(id))));
    }

    /** For a client that has gone on with its session in time. */
    void cancelDelayed(String clientId) {
        Will will = takeDelayed(clientId);
        if (will != null) {
            MqttSessions.warnOnFailure(delete(will), "delete the will of " + clientId);
        }
    }

    void publishDelayed(String clientId) {
        Will will = takeDelayed(clientId);
        if (will != null) {
            publish(will);
        }
    }

    void publishAllDelayed() {
        delayed.keySet().forEach(this::publishDelayed);
    }

    private @Nullable Will takeDelayed(String clientId) {
        Delayed waiting = delayed.remove(clientId);
        if (waiting == null) {
            return null;
        }
        waiting.alarm().cancel();
        return waiting.will();
    }

    /** Completes when the client's last will is out, so that its "offline" does not follow its next "online". */
    CompletableFuture<Void> published(String clientId) {
        CompletableFuture<Void> last = publishing.get(clientId);
        return last == null
                ? CompletableFuture.completedFuture(null)
                : last.exceptionally(failure -> null).completeOnTimeout(null, RETURN_SECONDS, TimeUnit.SECONDS);
    }

    private void publish(Will will) {
        CompletableFuture<Void> done = CompletableFuture.completedFuture(will).thenComposeAsync(this::send, chores);
        publishing.put(will.clientId(), done);
        MqttSessions.warnOnFailure(
                done.whenComplete((nothing, failure) -> {
                    publishing.remove(will.clientId(), done);
                    if (failure != null && !isForNextStart(failure)) {
                        MqttSessions.warnOnFailure(delete(will), "delete the will of " + will.clientId());
                    }
                }),
                "publish the will to " + will.message().destination());
    }

    /** A will that was refused would be stale by then, but one that the broker failed to store is still owed. */
    private static boolean isForNextStart(Throwable failure) {
        BrokerException.Reason reason = Fault.of(failure).refusal();
        return reason == BrokerException.Reason.UNAVAILABLE || reason == BrokerException.Reason.STORE_FAILED;
    }

    private CompletableFuture<Void> send(Will will) {
        Client author = will.login() != null ? store.withRights(will.login()) : store.onBehalfOf(will.user());
        return CompletableFuture.completedFuture(author)
                .thenCompose(client -> send(will, client))
                .whenComplete((done, failure) -> author.close());
    }

    private CompletableFuture<Void> send(Will will, Client author) {
        Envelope message = Publications.stamped(will.message().toBuilder(), will.expirySeconds(), store.now());
        Transaction transaction = author.begin();
        transaction.putState(SPACE, will.recordName(), null);
        return transaction
                .sendAsync(author.createProducer(null), message)
                .thenCompose(added -> Publications.isRetained(message)
                        ? retained.commit(message, transaction)
                        : transaction.commitAsync());
    }
}
