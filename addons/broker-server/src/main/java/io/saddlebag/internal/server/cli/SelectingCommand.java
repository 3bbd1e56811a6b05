package io.saddlebag.internal.server.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command on those messages of a destination that a selector matches, or without one on all. */
abstract class SelectingCommand extends RemoteCommand {
    @Option(
            names = {"-s", "--selector"},
            paramLabel = "SQL",
            description = "Only the messages that match.")
    @Nullable
    String selector;

    @Override
    public Integer call() throws IOException, InterruptedException {
        // An unset shell variable must not widen a command to the whole queue.
        checkUsage(selector == null || !selector.isBlank(), "--selector must not be empty");
        return super.call();
    }
}
