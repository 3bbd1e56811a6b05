package io.saddlebag.internal.kahadb;

import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.internal.server.cli.Main;
import io.saddlebag.support.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guide from a running ActiveMQ 5 to the standalone server, with the guide's own commands. */
@Tag("slow")
class MovingGuideTest {
    private static final Path GUIDE = Path.of("../../docs/guides/moving-from-activemq.md");

    @TempDir
    Path home;

    private int port;

    @Test
    void anInstallationMovesUnderItsRunningClient() throws Exception {
        String activeMq5 = ChildJvm.activeMq5();
        port = Ports.free();
        Path file = Files.createDirectory(home.resolve("conf")).resolve("activemq.xml");
        Files.copy(Path.of("src/test/resources/activemq.xml"), file);
        Files.writeString(file.resolveSibling("jetty.xml"), """
                <beans xmlns="http://www.springframework.org/schema/beans"/>""");

        try (ChildJvm activeMq = start(activeMq5, ActiveMqMain.class, "xbean:" + file.toUri() + "?validate=false");
                ChildJvm client =
                        new ChildJvm(activeMq5, "src/test/resources/OldClient.java", "tcp://127.0.0.1:" + port)) {
            activeMq.await("port ");
            client.await("sent");
            activeMq.finish(0);

            edit(file, "<import resource=\"jetty.xml\"/>", "");
            edit(file, "</broker>", "<console port=\"0\"/></broker>");
            try (ChildJvm tooSoon = fromGuide("saddlebag-server.jar", Main.class)) {
                assertThat(tooSoon.finish(1)).contains("java -jar saddlebag-import.jar");
            }
            edit(file, "/kahadb\"", "/saddlebag\"");
            try (ChildJvm importing = fromGuide("saddlebag-import.jar", ImportCommand.class)) {
                importing.finish(0);
            }

            long moved = System.currentTimeMillis();
            try (ChildJvm server = fromGuide("saddlebag-server.jar", Main.class)) {
                assertThat(server.await("Saddlebag ")).endsWith("is ready");
                client.tell(Long.toString(moved));
                assertThat(client.await("orders ")).isEqualTo("first second third");
                assertThat(client.await("prices ")).isEqualTo("price");
                assertThat(client.await("ticks ")).isEqualTo("go on");
                assertThat(client.await("stranger ")).isEqualTo("refused");
            }
        }
    }

    private static void edit(Path file, String was, String is) throws IOException {
        String text = Files.readString(file);
        assertThat(text).contains(was);
        Files.writeString(file, text.replace(was, is));
    }

    /** Runs the guide's command for a jar, whose paths start at ActiveMQ's home. */
    private ChildJvm fromGuide(String jar, Class<?> main) throws IOException {
        String command = "java -jar " + jar + " ";
        String line = Files.readAllLines(GUIDE).stream()
                .filter(each -> each.startsWith(command))
                .findFirst()
                .orElseThrow();
        String[] arguments = line.substring(command.length()).split(" ", -1);
        for (int i = 0; i < arguments.length; i++) {
            if (Files.exists(home.resolve(arguments[i]))) {
                arguments[i] = home.resolve(arguments[i]).toString();
            }
        }
        return start(ChildJvm.OWN_CLASSES, main, arguments);
    }

    private ChildJvm start(String classPath, Class<?> main, String... arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of(
                "-Dport=" + port, "-Dactivemq.data=" + home.resolve("data"), "-Duser.home=" + home, main.getName()));
        all.addAll(List.of(arguments));
        return new ChildJvm(classPath, all.toArray(String[]::new));
    }
}
