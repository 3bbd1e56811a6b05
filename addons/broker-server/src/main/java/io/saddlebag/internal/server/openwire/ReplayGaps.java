package io.saddlebag.internal.server.openwire;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.Map;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.TransactionId;

/**
 * Finds the transactions that failover has replayed with a part missing. The client replays their sends but drops their
 * acknowledgements, and may then commit as if nothing had happened: the output would be stored and the input delivered
 * again. It numbers all its commands in one sequence, so the loss shows as a gap between the begin and the commit.
 */
final class ReplayGaps {
    /** Bounds the work for each command. A client replays one transaction for each session. */
    private static final int MAX_WATCHED = 1024;

    private final Map<TransactionId, Span> watched = new HashMap<>();

    /** The replay comes before all else, so it is over at the first acknowledgement or end of a transaction. */
    private boolean replaying;

    private static final class Span {
        final int begin;
        int arrived;

        Span(int begin) {
            this.begin = begin;
        }
    }

    ReplayGaps(boolean reconnected) {
        replaying = reconnected;
    }

    /** Is shown every command before it is handled. */
    void arrived(Command command) {
        replaying = replaying && !command.isMessageAck();
        if (!watched.isEmpty()) {
            for (Span span : watched.values()) {
                if (command.getCommandId() > span.begin) {
                    span.arrived++;
                }
            }
        }
    }

    void begin(TransactionId transaction, int commandId) {
        if (replaying && watched.size() < MAX_WATCHED) {
            watched.putIfAbsent(transaction, new Span(commandId));
        }
    }

    /** Returns whether a command between the transaction's begin and this end never arrived. */
    @CanIgnoreReturnValue
    boolean end(TransactionId transaction, int commandId) {
        replaying = false;
        Span span = watched.remove(transaction);
        return span != null && span.arrived < commandId - span.begin;
    }
}
