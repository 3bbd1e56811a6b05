package io.saddlebag.internal.server.openwire;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.server.net.Connection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;
import org.jspecify.annotations.Nullable;

/**
 * What a {@code failover:} client needs when it comes back to the same broker: its old socket, which the broker may
 * still think alive, is put aside, and a send whose answer was lost is not stored twice. Thread-safe.
 */
final class Reconnections {
    /** How many dropped connections are remembered. */
    private static final int MAX_DROPPED = 1024;

    @GuardedBy("this")
    private final Map<Key, Entry> live = new HashMap<>();

    @GuardedBy("this")
    private final Map<Key, Map<ProducerId, LastSend>> dropped = new LinkedHashMap<>();

    /** The user is part of it, since a connection's id is no secret: it begins each of its message ids. */
    private record Key(String connectionId, @Nullable String user) {}

    record LastSend(long sequence, CompletableFuture<Void> outcome) {}

    /** One login. */
    static final class Entry {
        private final Key key;
        private final Connection connection;
        private final Client client;
        private final boolean failsOver;
        private Map<ProducerId, LastSend> lastSends = new ConcurrentHashMap<>();

        private Entry(ConnectionInfo info, Connection connection, Client client) {
            this.key = new Key(info.getConnectionId().getValue(), info.getUserName());
            this.connection = connection;
            this.client = client;
            this.failsOver = info.isFaultTolerant();
        }

        /**
         * The outcome of an earlier attempt to send the message, if there was one that may have succeeded. The last
         * send also vouches for those before it that nobody waited for, which {@code trackMessages} replays.
         */
        @Nullable
        CompletableFuture<Void> earlierSend(MessageId id, boolean awaited) {
            LastSend last = failsOver ? lastSends.get(id.getProducerId()) : null;
            if (last == null || last.outcome().isCompletedExceptionally()) {
                return null;
            }
            long sequence = id.getProducerSequenceId();
            return sequence == last.sequence() || (sequence < last.sequence() && !awaited) ? last.outcome() : null;
        }

        /** Only the last send is kept, as a producer that waits for its answers has no other in doubt. */
        void sent(MessageId id, CompletableFuture<Void> outcome) {
            if (failsOver && lastSends.size() < Replies.MAX_OF_A_KIND) {
                lastSends.put(id.getProducerId(), new LastSend(id.getProducerSequenceId(), outcome));
            }
        }

        void producerClosed(ProducerId id) {
            lastSends.remove(id);
        }
    }

    /** Notes a login that has been authenticated. An earlier one of the same client holds nothing once this returns. */
    Entry enter(ConnectionInfo info, Connection connection, Client client) {
        Entry entry = new Entry(info, connection, client);
        if (!entry.failsOver) {
            return entry;
        }
        Entry old;
        synchronized (this) {
            old = live.put(entry.key, entry);
            Map<ProducerId, LastSend> earlier = old == null ? dropped.remove(entry.key) : old.lastSends;
            if (earlier != null) {
                entry.lastSends = earlier;
            }
        }
        if (old != null) {
            old.connection.execute(old.connection::close);
            old.client.close();
        }
        return entry;
    }

    /** The client logged out. */
    synchronized void leave(Entry entry) {
        live.remove(entry.key, entry);
    }

    /** The socket closed, so the client may be back. */
    synchronized void drop(Entry entry) {
        if (live.remove(entry.key, entry) && !entry.lastSends.isEmpty()) {
            dropped.put(entry.key, entry.lastSends);
            if (dropped.size() > MAX_DROPPED) {
                dropped.remove(dropped.keySet().iterator().next());
            }
        }
    }
}
