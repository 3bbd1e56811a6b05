package io.saddlebag.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.Broker;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.config.Address;
import io.saddlebag.internal.host.BrokerHost;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitorsOffTest {
    @ParameterizedTest
    @CsvSource({"false", "true"})
    void theMonitorsAreLoadedOnlyWhenOnAndMicrometerNever(boolean on) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        Set<String> loaded = ConcurrentHashMap.newKeySet();
        try (URLClassLoader fresh =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        loaded.add(name);
                        return super.findClass(name);
                    }
                }) {
            fresh.loadClass(Application.class.getName())
                    .getMethod("run", boolean.class)
                    .invoke(null, on);
        }

        assertThat(loaded).contains(BrokerHost.class.getName()).noneMatch(name -> name.startsWith("io.micrometer"));
        loaded.removeIf(name -> !name.startsWith("io.saddlebag.internal.monitor.") || name.contains("MonitorsOffTest"));
        assertThat(loaded.isEmpty()).as("%s", loaded).isEqualTo(!on);
    }

    /** Runs in the fresh class loader. */
    public static final class Application {
        private Application() {}

        public static void run(boolean on) {
            try (Broker broker = Broker.builder()
                    .name("monitors-off")
                    .persistent(false)
                    .configure(
                            settings -> settings.useJmx(on).statisticsPlugin(on).advisorySupport(on))
                    .start()) {
                broker.admin().send(Address.queue("orders"), NewMessage.text("one"));
            }
        }
    }
}
