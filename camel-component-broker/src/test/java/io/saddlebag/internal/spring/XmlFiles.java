package io.saddlebag.internal.spring;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.context.support.GenericXmlApplicationContext;
import org.springframework.core.io.FileSystemResource;

/** Writes Spring files for tests, and loads them. */
final class XmlFiles {
    /** One line, so that the first line of a test's text is line 2. */
    private static final String HEAD = """
            <beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
            xmlns:amq="http://activemq.apache.org/schema/core" xmlns:sb="http://saddlebag.io/schema/broker" \
            xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd \
            http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core.xsd \
            http://saddlebag.io/schema/broker http://saddlebag.io/schema/broker/saddlebag.xsd \
            http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">
            """;

    private XmlFiles() {}

    static Path beans(Path directory, String content) {
        return write(directory.resolve("beans.xml"), (HEAD + content + "</beans>").getBytes(StandardCharsets.UTF_8));
    }

    /** A broker in ActiveMQ's namespace, whose children start on line 3. */
    static Path activeMq(Path directory, String children) {
        return beans(directory, "<broker xmlns='http://activemq.apache.org/schema/core'>\n" + children + "</broker>");
    }

    static Path write(Path file, byte[] content) {
        try {
            Files.createDirectories(file.getParent());
            return Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String resource(String name) {
        try (InputStream in = XmlFiles.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the file's broker without starting anything. */
    static DeclaredBroker read(Path file) {
        try (GenericXmlApplicationContext context = new GenericXmlApplicationContext()) {
            context.load(new FileSystemResource(file));
            context.refreshForAotProcessing(new RuntimeHints());
            return DeclaredBroker.readAll(context.getBeanFactory()).get(0);
        }
    }

    static GenericXmlApplicationContext start(Path file) {
        return new GenericXmlApplicationContext(new FileSystemResource(file));
    }
}
