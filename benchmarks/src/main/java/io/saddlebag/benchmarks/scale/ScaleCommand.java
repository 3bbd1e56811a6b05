package io.saddlebag.benchmarks.scale;

import io.saddlebag.benchmarks.launch.BenchmarkCommand;
import io.saddlebag.benchmarks.launch.RunFailure;
import io.saddlebag.benchmarks.launch.Scratch;
import io.saddlebag.benchmarks.report.Finding;
import io.saddlebag.benchmarks.report.Findings;
import io.saddlebag.benchmarks.report.Section;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the checks that are asked for, one after another. */
@Command(
        name = "scale",
        description = "Checks many jobs, deep backlogs, many connections, an idle broker and the CPU of two protocols.")
public final class ScaleCommand extends BenchmarkCommand {
    @Parameters(
            paramLabel = "CHECK",
            description = "The checks to run; all if none is named.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    List<String> names = new ArrayList<>();

    @Option(names = "--fraction", description = "Runs at this fraction of the full sizes.")
    double fraction = 1;

    @Override
    public Integer call() throws IOException {
        positive(Map.of("--fraction", fraction));
        List<Checks.Check> all = new Checks(fraction).all();
        List<String> allNames = all.stream().map(Checks.Check::name).toList();
        String command = fraction == 1 ? "scale" : "scale --fraction " + fraction;
        int status = 0;
        for (Checks.Check check : choose(names, all, Checks.Check::name)) {
            System.out.println(check.name());
            try (Scratch scratch = Scratch.create()) {
                List<Finding> findings = check.run().in(scratch);
                Findings.print(findings);
                if (!printOnly) {
                    Findings.publish(new Section("scale"), allNames, check.name(), command, findings);
                }
                status = Math.max(status, Findings.allMet(findings) ? 0 : 1);
            } catch (RunFailure e) {
                System.out.println("FAILED: " + e.getMessage());
                status = 2;
            }
        }
        return status;
    }
}
