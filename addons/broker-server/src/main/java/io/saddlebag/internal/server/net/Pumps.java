package io.saddlebag.internal.server.net;

import io.saddlebag.internal.client.Receiver;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** All that feeds one client, and so stops while it does not read. Used on the connection's turn. */
final class Pumps {
    private final Connection connection;
    private final Set<Pump> open = new LinkedHashSet<>();
    private final List<Runnable> waitingForRoom = new ArrayList<>();

    Pumps(Connection connection) {
        this.connection = connection;
    }

    Pump open(Pump.Sink sink, Function<Receiver.Signal, Receiver> opener) {
        Pump pump = new Pump(connection, sink, opener, open::remove);
        open.add(pump);
        pump.resume();
        return pump;
    }

    void onceResumed(Runnable task) {
        waitingForRoom.add(task);
    }

    void resumeAll() {
        open.forEach(Pump::resume);
        waitingForRoom.forEach(connection::execute);
        waitingForRoom.clear();
    }

    void closeAll() {
        List.copyOf(open).forEach(Pump::close);
    }
}
