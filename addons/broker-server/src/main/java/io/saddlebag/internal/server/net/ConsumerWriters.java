package io.saddlebag.internal.server.net;

import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ConsumerOptions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** All that writes messages to one client, and so stops while it does not read. Used on the connection's turn. */
final class ConsumerWriters {
    private final WireConnection connection;
    private final Set<ConsumerWriter> open = new LinkedHashSet<>();
    private final List<Runnable> waitingForRoom = new ArrayList<>();

    ConsumerWriters(WireConnection connection) {
        this.connection = connection;
    }

    ConsumerWriter open(Client owner, ConsumerOptions options, ConsumerWriter.Sink sink) {
        ConsumerWriter consumerWriter = new ConsumerWriter(connection, owner, options, sink, open::remove);
        open.add(consumerWriter);
        consumerWriter.resume();
        return consumerWriter;
    }

    void onceResumed(Runnable task) {
        waitingForRoom.add(task);
    }

    void resumeAll() {
        open.forEach(ConsumerWriter::resume);
        waitingForRoom.forEach(connection::execute);
        waitingForRoom.clear();
    }

    void stopAll() {
        List.copyOf(open).forEach(ConsumerWriter::stop);
    }

    /** The client goes before its consumers, since it gives their messages back before it lets go of their queues. */
    void closeWith(Client client) {
        try (client) {
            stopAll();
        } finally {
            List.copyOf(open).forEach(ConsumerWriter::close);
        }
    }
}
