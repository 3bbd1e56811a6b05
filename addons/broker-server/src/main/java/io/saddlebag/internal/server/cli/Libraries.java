package io.saddlebag.internal.server.cli;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that give a configuration file its classes and placeholders. */
final class Libraries {
    @Option(
            names = "--lib",
            paramLabel = "PATH",
            description =
                    "A jar, or a folder of jars and classes, that the file needs: Camel components, JDBC drivers, your beans. Repeatable.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "-D",
            paramLabel = "NAME=VALUE",
            description = "Sets a system property, for the file's placeholders.")
    private Map<String, String> properties = new LinkedHashMap<>();

    /** Sets the properties, and returns the loader for the file's beans. */
    ClassLoader apply() throws IOException {
        properties.forEach(System::setProperty);
        List<URL> urls = new ArrayList<>();
        for (Path path : paths) {
            urls.add(path.toRealPath().toUri().toURL());
            if (Files.isDirectory(path)) {
                try (Stream<Path> files = Files.list(path)) {
                    for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                            .sorted()
                            .toList()) {
                        urls.add(jar.toUri().toURL());
                    }
                }
            }
        }
        ClassLoader own = Libraries.class.getClassLoader();
        return urls.isEmpty() ? own : new URLClassLoader(urls.toArray(URL[]::new), own);
    }
}
