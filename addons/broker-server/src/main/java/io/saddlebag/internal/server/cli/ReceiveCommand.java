package io.saddlebag.internal.server.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "receive", description = "Consumes messages and prints them whole. It fails if none arrives.")
final class ReceiveCommand extends RemoteCommand {
    private static final int MAX_BATCH = 1000;
    private static final long MAX_WAIT_MILLIS = 30_000;

    @Parameters(paramLabel = "DESTINATION", description = "A queue's name, or topic://NAME.")
    private String destination;

    @Option(
            names = {"-s", "--selector"},
            paramLabel = "SQL",
            description = "Only the messages that match.")
    private @Nullable String selector;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "At most this many. Default: ${DEFAULT-VALUE}")
    private int limit = 1;

    @Option(
            names = {"-w", "--wait"},
            paramLabel = "TIME",
            description = "How long to wait for the first, such as 10s. Default: not at all")
    private Duration wait = Duration.ZERO;

    @Override
    boolean run() throws IOException, InterruptedException {
        checkUsage(limit > 0, "--limit must be at least 1");
        List<Row> messages = new ArrayList<>();
        long waitLeft = wait.toMillis();
        try {
            boolean more = true;
            while (more && messages.size() < limit) {
                long patience = Math.min(waitLeft, MAX_WAIT_MILLIS);
                List<Row> batch = remote.post(
                                "receive",
                                Row.of(
                                        "destination",
                                        destination,
                                        "selector",
                                        selector,
                                        "limit",
                                        Math.min(MAX_BATCH, limit - messages.size()),
                                        "wait",
                                        patience))
                        .items();
                messages.addAll(batch);
                waitLeft = batch.isEmpty() ? waitLeft - patience : 0;
                more = !batch.isEmpty() || waitLeft > 0;
            }
        } finally {
            // What has been consumed is printed, even if a later request fails.
            if (!messages.isEmpty()) {
                output.table(messageTable(), messages);
            }
        }
        if (messages.isEmpty()) {
            if (output.isJson()) {
                output.line("[]");
            }
            output.remark("No message arrived");
        }
        return !messages.isEmpty();
    }
}
