package io.saddlebag.benchmarks.launch;

import java.nio.file.Path;

/** Where things are in the checkout. */
public final class Project {
    /** The run script names it. Tests run in the module, just below it. */
    private static final Path ROOT =
            Path.of(System.getProperty("project.root", "..")).toAbsolutePath().normalize();

    private Project() {}

    public static Path docs() {
        return ROOT.resolve("docs");
    }

    public static Path results() {
        return ROOT.resolve("benchmarks/results");
    }

    static Path serverJar() {
        return ROOT.resolve("addons/broker-server/target/saddlebag-server.jar");
    }

    static Path target() {
        return ROOT.resolve("benchmarks/target");
    }
}
