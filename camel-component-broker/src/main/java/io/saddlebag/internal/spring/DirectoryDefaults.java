package io.saddlebag.internal.spring;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;

/** Values for the four directories that ActiveMQ's start script defines, used only where nothing else defines them. */
final class DirectoryDefaults {
    private final Map<String, Path> directories;

    /** A file in a folder called {@code conf} is taken to be in an installation; otherwise the working directory is. */
    DirectoryDefaults(Resource file, Environment environment) {
        Path folder = folderOf(file);
        Path home = Path.of("").toAbsolutePath();
        if (folder != null && folder.endsWith("conf") && !(file instanceof ClassPathResource)) {
            home = requireNonNull(folder.getParent());
        }
        Path base = Path.of(
                environment.getProperty("activemq.base", environment.getProperty("activemq.home", home.toString())));
        directories = Map.of(
                "activemq.home",
                base,
                "activemq.base",
                base,
                "activemq.conf",
                folder != null ? folder : base.resolve("conf"),
                "activemq.data",
                base.resolve("data"));
    }

    PropertySource<?> asProperties(String name) {
        Map<String, Object> values = new HashMap<>();
        directories.forEach((key, directory) -> values.put(key, text(directory)));
        return new MapPropertySource(name, values);
    }

    /** Gives each of their placeholders a default, as in <code>${activemq.data:/opt/app/data}</code>. */
    String addTo(String text) {
        String result = text;
        for (Map.Entry<String, Path> directory : directories.entrySet()) {
            String path = text(directory.getValue());
            result = result.replace("${" + directory.getKey() + "}", "${" + directory.getKey() + ":" + path + "}");
        }
        return result;
    }

    /** Spring takes a backslash in a placeholder as an escape. */
    private static String text(Path directory) {
        return directory.toString().replace(File.separatorChar, '/');
    }

    private static @Nullable Path folderOf(Resource file) {
        try {
            return file.getFile().toPath().toAbsolutePath().normalize().getParent();
        } catch (IOException e) {
            return null;
        }
    }
}
