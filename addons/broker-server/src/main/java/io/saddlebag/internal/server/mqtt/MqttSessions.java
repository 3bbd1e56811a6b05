package io.saddlebag.internal.server.mqtt;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.server.net.Fault;
import io.saddlebag.internal.spi.Host;
import io.saddlebag.internal.time.Timer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that outlives a connection: sessions, retained messages and wills. Thread-safe. */
final class MqttSessions {
    private static final Logger LOG = LoggerFactory.getLogger(MqttSessions.class);
    private static final int MAX_LASTING_SESSIONS = 100_000;
    private static final int STOP_SECONDS = 10;

    /** Has the use of a client id until {@code gone} completes. */
    private record Holder(@Nullable String user, Runnable evict, CompletableFuture<?> gone) {}

    private final Host broker;
    private final Client store;
    private final Retained retained;
    private final Wills wills;
    private final SharedSubscriptions shared;
    private final Map<String, MqttSession> sessions;
    private final Map<String, Holder> holders = new ConcurrentHashMap<>();
    private final Map<String, Timer.Alarm> expiries = new ConcurrentHashMap<>();

    /** Publishes wills and ends sessions, which may wait for the disk and so must not run on the broker's timer. */
    private final ExecutorService chores;

    MqttSessions(Host broker) {
        this.broker = broker;
        store = broker.connectAsBroker("MQTT sessions");
        retained = new Retained(store);
        sessions = new ConcurrentHashMap<>(MqttSession.loadAll(store));
        shared = new SharedSubscriptions(store, broker.admin(), sessions.values());
        chores = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("saddlebag-" + broker.settings().name() + "-mqtt", true),
                new ThreadPoolExecutor.DiscardPolicy());
        wills = new Wills(store, retained, broker.timer(), chores);
        for (MqttSession session : sessions.values()) {
            if (session.disconnectedAt == 0) {
                session.disconnectedAt = store.now();
            }
        }
        // Their connections ended with the last run.
        wills.stored(broker.settings().security())
                .forEach(will -> wills.publishWhenDue(will, sessions.get(will.clientId())));
        sessions.values().forEach(this::expireLater);
    }

    Retained retained() {
        return retained;
    }

    SharedSubscriptions shared() {
        return shared;
    }

    Wills wills() {
        return wills;
    }

    /**
     * Evicts whoever holds the client id. Once the result completes, the caller holds it until {@code gone} does.
     *
     * @throws BrokerException {@code FORBIDDEN} if the id's connection or session is another user's
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<?> claim(String clientId, @Nullable String user, Runnable evict, CompletableFuture<?> gone) {
        Holder holder = new Holder(user, evict, new CompletableFuture<Void>());
        Holder previous;
        synchronized (this) {
            Holder current = holders.get(clientId);
            MqttSession session = sessions.get(clientId);
            if ((current != null && isAnother(current.user(), user))
                    || (session != null && isAnother(session.user, user))) {
                throw new BrokerException(
                        BrokerException.Reason.FORBIDDEN, "The client id " + clientId + " belongs to another user");
            }
            previous = holders.put(clientId, holder);
        }
        CompletableFuture<?> free = previous == null ? CompletableFuture.completedFuture(null) : previous.gone();
        CompletableFuture.allOf(free, gone).thenRun(() -> {
            holders.remove(clientId, holder);
            holder.gone().complete(null);
        });
        if (previous != null) {
            previous.evict().run();
        }
        return free;
    }

    private boolean isAnother(@Nullable String owner, @Nullable String user) {
        return Rights.isAnother(broker.settings().security(), owner, user);
    }

    /** For the holder of the client's id: the session to go on with, if there is one. A clean start ends it instead. */
    Optional<MqttSession> resume(Client client, String clientId, boolean cleanStart) {
        MqttSession session = sessions.get(clientId);
        Timer.Alarm expiry = expiries.remove(clientId);
        if (expiry != null) {
            expiry.cancel();
        }
        if (session != null && (cleanStart || isExpired(session))) {
            wills.publishDelayed(clientId);
            end(session, client);
            return Optional.empty();
        }
        wills.cancelDelayed(clientId);
        return Optional.ofNullable(session);
    }

    MqttSession create(String clientId, boolean lasting) {
        MqttSession session = new MqttSession(clientId);
        if (lasting) {
            if (sessions.size() >= MAX_LASTING_SESSIONS) {
                throw new BrokerException(
                        BrokerException.Reason.NO_SPACE,
                        "The broker keeps at most " + MAX_LASTING_SESSIONS + " MQTT sessions");
            }
            sessions.put(clientId, session);
        }
        return session;
    }

    CompletableFuture<Void> save(MqttSession session) {
        return session.save(store);
    }

    /** For the holder, as its connection ends and once its consumers are closed. */
    void disconnected(MqttSession session, Client client, @Nullable Will will) {
        session.disconnectedAt = store.now();
        if (will != null) {
            wills.publishWhenDue(will, session);
        }
        if (session.expirySeconds == 0) {
            end(session, client);
        } else if (session.expirySeconds != MqttSession.NEVER_EXPIRES) {
            expireLater(session);
            warnOnFailure(save(session), "store the session " + session.clientId);
        }
    }

    private void end(MqttSession session, Client owner) {
        session.filters.values().forEach(filter -> unsubscribe(session, filter, owner));
        sessions.remove(session.clientId, session);
        warnOnFailure(session.delete(store), "delete the session " + session.clientId);
    }

    /** Removes a filter's durable subscription, unless an operator already has. */
    void unsubscribe(MqttSession session, Filter filter, Client owner) {
        try {
            if (filter.isShared()) {
                shared.leave(filter.text(), session);
            } else if (filter.isDurable()) {
                owner.unsubscribe(filter.durableName());
            }
        } catch (BrokerException e) {
            if (e.reason() != BrokerException.Reason.INVALID_DESTINATION) {
                throw e;
            }
        }
    }

    private boolean isExpired(MqttSession session) {
        return session.disconnectedAt != 0
                && session.expirySeconds != MqttSession.NEVER_EXPIRES
                && broker.timer().steady() >= session.expiresAt;
    }

    private void expireLater(MqttSession session) {
        if (session.expirySeconds != MqttSession.NEVER_EXPIRES) {
            session.expiresAt = broker.timer().toSteady(session.disconnectedAt + session.expirySeconds * 1000);
            expiries.put(
                    session.clientId,
                    broker.timer().atSteady(session.expiresAt, () -> chores.execute(() -> expire(session))));
        }
    }

    private void expire(MqttSession session) {
        Holder holder = new Holder(null, () -> {}, new CompletableFuture<Void>());
        Holder other = holders.putIfAbsent(session.clientId, holder);
        if (other != null) {
            // It may be the last connection, still closing.
            warnOnFailure(
                    other.gone().thenRunAsync(() -> expire(session), chores), "expire the session " + session.clientId);
            return;
        }
        try (Client owner = broker.connectAsBroker("MQTT session expiry")) {
            if (session.equals(sessions.get(session.clientId)) && isExpired(session)) {
                expiries.remove(session.clientId);
                owner.setClientId(session.clientId);
                end(session, owner);
            }
        } catch (BrokerException e) {
            LOG.warn("Could not expire the MQTT session {}: {}", session.clientId, e.getMessage());
        } finally {
            holders.remove(session.clientId, holder);
            holder.gone().complete(null);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    static void warnOnFailure(CompletableFuture<?> call, String action) {
        call.whenComplete((done, failure) -> {
            if (failure != null) {
                LOG.warn("Could not {} for MQTT: {}", action, Fault.of(failure).text());
            }
        });
    }

    /** Leaves sessions and wills as they are stored, for the next owner. */
    void abandon() {
        store.close();
        chores.shutdownNow();
        expiries.values().forEach(Timer.Alarm::cancel);
    }

    /** Wills that still wait are published now, as the broker may never return. */
    void close() {
        expiries.values().forEach(Timer.Alarm::cancel);
        wills.publishAllDelayed();
        CompletableFuture.runAsync(() -> {}, chores)
                .completeOnTimeout(null, STOP_SECONDS, TimeUnit.SECONDS)
                .join();
        chores.shutdown();
        store.close();
    }
}
