package io.saddlebag.benchmarks.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What one workload or check gave at its last run, kept as tab-separated text.
 *
 * @param conditions when, how and on what it ran
 */
public record Result(String conditions, List<List<String>> rows) {
    /** A result of this machine, today. */
    public static Result measured(String command, List<List<String>> rows) throws IOException {
        return new Result(
                "`benchmarks/run " + command + "` on " + LocalDate.now(ZoneOffset.UTC) + "; " + machine(), rows);
    }

    static Result read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        return new Result(
                lines.get(0),
                lines.stream()
                        .skip(1)
                        .map(line -> List.of(line.split("\t", -1)))
                        .toList());
    }

    void write(Path file) throws IOException {
        Files.write(
                file,
                Stream.concat(Stream.of(conditions), rows.stream().map(row -> String.join("\t", row)))
                        .toList());
    }

    private static String machine() throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).trim())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return String.format(
                Locale.ROOT,
                "%d cores of %s, %.0f GiB, Linux, JDK %s",
                Runtime.getRuntime().availableProcessors(),
                processor,
                memory / Numbers.MIB / 1024,
                System.getProperty("java.version"));
    }
}
