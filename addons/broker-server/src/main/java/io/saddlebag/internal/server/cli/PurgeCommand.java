package io.saddlebag.internal.server.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "purge", description = "Deletes a queue's messages.")
final class PurgeCommand extends RemoteCommand {
    @Parameters(paramLabel = "QUEUE", description = "The queue's name.")
    private String queue = "";

    @Option(
            names = {"-s", "--selector"},
            paramLabel = "SQL",
            description = "Only the messages that match.")
    private @Nullable String selector;

    @Override
    boolean run() throws IOException, InterruptedException {
        // An unset shell variable must not widen a deletion to the whole queue.
        checkUsage(selector == null || !selector.isBlank(), "--selector must not be empty");
        Row purged =
                remote.post(selector == null ? "purge" : "delete", Row.of("destination", queue, "selector", selector));
        output.result(purged, "Deleted " + Output.count(purged.number("count"), "message"));
        return true;
    }
}
