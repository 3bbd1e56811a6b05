package io.saddlebag.internal.server.cli;

import io.saddlebag.config.BrokerSettings;
import io.saddlebag.internal.server.Connectors;
import io.saddlebag.internal.spring.DeclaredBroker;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "Validates a configuration file and lists what in it has no effect. It starts nothing.")
final class CheckCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "A Spring XML file, such as an activemq.xml.")
    private Path file = Path.of("");

    @Mixin
    private Libraries libraries = new Libraries();

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        ConfigFile config = new ConfigFile(file, libraries.apply());
        List<DeclaredBroker> brokers = config.read();
        for (DeclaredBroker broker : brokers) {
            BrokerSettings settings = broker.settings();
            List<String> withoutEffect = new ArrayList<>(broker.withoutEffect());
            withoutEffect.addAll(Connectors.check(settings));
            out.println("Broker " + settings.name()
                    + (settings.persistent() ? ", with its data in " + settings.dataDirectory() : ", in memory"));
            settings.connectors().forEach(connector -> out.println("  Connector " + connector));
            if (!withoutEffect.isEmpty()) {
                out.println("  These have no effect:");
                withoutEffect.forEach(setting -> out.println("    " + setting));
            }
        }
        config.consoleImport()
                .ifPresent(resource -> out.println(
                        "The import of " + resource + " starts the console on loopback; that file is not read"));
        out.println(file + " is valid" + (brokers.isEmpty() ? ", but declares no <broker>" : ""));
        return CommandLine.ExitCode.OK;
    }
}
