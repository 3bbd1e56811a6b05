package io.saddlebag.internal.server.amqp;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.server.net.Fault;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.SaslListener;
import org.apache.qpid.proton.engine.Transport;
import org.jspecify.annotations.Nullable;

/** Logs a client in by SASL PLAIN or ANONYMOUS. */
final class SaslLogin implements SaslListener {
    private final Peer peer;
    private @Nullable RuntimeException refusal;
    private boolean wrongLogin;

    /** A client that skips SASL is anonymous. */
    SaslLogin(Transport transport, Peer peer) {
        this.peer = peer;
        Sasl sasl = transport.sasl();
        sasl.server();
        sasl.allowSkip(true);
        sasl.setMechanisms(Symbols.PLAIN.toString(), Symbols.ANONYMOUS.toString());
        sasl.setListener(this);
    }

    /** Throws if the client was told that its login is wrong. */
    void checkNotWrong() {
        if (wrongLogin) {
            checkNotRefused();
        }
    }

    /** SASL has no words for a full connector or a stopping broker, so those wait for the connection to open. */
    void checkNotRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    @Override
    public void onSaslInit(Sasl sasl, Transport transport) {
        if (isChosen(sasl, Symbols.PLAIN) && sasl.pending() == 0) {
            sasl.send(new byte[0], 0, 0); // An empty challenge asks for the response that was left out.
        } else {
            onSaslResponse(sasl, transport);
        }
    }

    @Override
    public void onSaslResponse(Sasl sasl, Transport transport) {
        if (refusal != null) {
            return;
        }
        try {
            logIn(sasl);
        } catch (BrokerException | Fault e) {
            refusal = e;
            wrongLogin = Fault.of(e).refusal() == BrokerException.Reason.UNAUTHENTICATED;
        }
        sasl.done(wrongLogin ? Sasl.PN_SASL_AUTH : Sasl.PN_SASL_OK);
    }

    private void logIn(Sasl sasl) {
        if (isChosen(sasl, Symbols.ANONYMOUS)) {
            peer.logIn(null, null);
            return;
        }
        byte[] response = new byte[sasl.pending()];
        sasl.recv(response, 0, response.length);
        String[] parts = new String(response, StandardCharsets.UTF_8).split("\0", -1);
        if (!isChosen(sasl, Symbols.PLAIN) || parts.length != 3) {
            throw new BrokerException(
                    BrokerException.Reason.UNAUTHENTICATED,
                    "The SASL mechanism is not offered, or its response is malformed");
        }
        peer.logIn(parts[1], parts[2]);
    }

    private static boolean isChosen(Sasl sasl, Symbol mechanism) {
        return List.of(sasl.getRemoteMechanisms()).contains(mechanism.toString());
    }

    // The rest are what a server sends.

    @Override
    public void onSaslMechanisms(Sasl sasl, Transport transport) {}

    @Override
    public void onSaslChallenge(Sasl sasl, Transport transport) {}

    @Override
    public void onSaslOutcome(Sasl sasl, Transport transport) {}
}
