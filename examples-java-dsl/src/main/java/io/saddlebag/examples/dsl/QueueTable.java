package io.saddlebag.examples.dsl;

import io.saddlebag.admin.BrokerAdmin;
import io.saddlebag.admin.Counters;
import io.saddlebag.admin.DestinationFigures;
import io.saddlebag.config.Address;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Prints a broker's queues, at once and then every three seconds. */
final class QueueTable {
    private static final String ROW = "%-28s %8s %8s %8s %13s %9s%n";

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final BrokerAdmin admin;

    QueueTable(BrokerAdmin admin) {
        this.admin = admin;
    }

    void start() {
        print();
        var unused = timer.scheduleAtFixedRate(this::print, 3, 3, TimeUnit.SECONDS);
    }

    void stop() {
        timer.shutdown();
    }

    private void print() {
        String time = "%tT".formatted(LocalTime.now(ZoneId.systemDefault()));
        StringBuilder table = new StringBuilder(System.lineSeparator());
        table.append(ROW.formatted("Queues at " + time, "pending", "expired", "dropped", "dead letters", "head age"));
        for (DestinationFigures queue : admin.destinations()) {
            if (queue.address().kind() == Address.Kind.QUEUE && !queue.isDeadLetterQueue()) {
                table.append(row(queue));
            }
        }
        System.out.print(table);
    }

    private String row(DestinationFigures queue) {
        String name = queue.address().name();
        Counters counters = queue.counters();
        long deadLetters = admin.destination(Address.queue("DLQ." + name))
                .map(dlq -> dlq.counters().queueSize())
                .orElse(0L);
        String headAge = queue.headAge().toSeconds() + " s";
        return ROW.formatted(
                name, counters.queueSize(), counters.expiredCount(), counters.droppedCount(), deadLetters, headAge);
    }
}
