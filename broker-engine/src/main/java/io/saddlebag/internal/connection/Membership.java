package io.saddlebag.internal.connection;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Serial;
import io.saddlebag.internal.commit.Transfer;
import io.saddlebag.internal.resend.SendSession;
import io.saddlebag.internal.resend.SendSessions;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A connection's part in the session, if it has joined one, whose sends are stored once. */
final class Membership implements SendSession.Member {
    private final SendSessions sessions;
    private final LocalClient connection;
    private volatile @Nullable SendSession session;

    Membership(SendSessions sessions, LocalClient connection) {
        this.sessions = sessions;
        this.connection = connection;
    }

    void join(String id, boolean resumed) {
        if (session != null) {
            throw new IllegalStateException("The connection has joined a session already");
        }
        session = sessions.join(connection.rights().user(), id, resumed, this);
        if (!connection.isOpen()) {
            leave(); // The close may have come too early to do so.
            connection.checkOpen();
        }
    }

    @Nullable
    CompletableFuture<Void> earlier(Serial serial) {
        return joined().earlier(this, serial);
    }

    CompletableFuture<Void> commit(Serial serial, Transfer transfer, CompletableFuture<Void> before) {
        return joined().commit(this, serial, transfer, before);
    }

    void leave() {
        SendSession joined = session;
        if (joined != null) {
            sessions.leave(joined, this);
        }
    }

    void end() {
        SendSession joined = session;
        if (joined != null) {
            sessions.end(joined, this);
        }
    }

    @Override
    public void shutOut(BrokerException cause) {
        connection.refuseUse(cause);
        connection.lose(cause, false);
    }

    private SendSession joined() {
        SendSession joined = session;
        if (joined == null) {
            throw new IllegalStateException("The connection has not joined a session");
        }
        return joined;
    }
}
