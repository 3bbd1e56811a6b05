package io.saddlebag.benchmarks.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reads what this build's own Maven wrote. */
class DependenciesTest {
    @Test
    void saddlebagGetsOnlyWhatItsUsersGet() throws IOException {
        assertThat(names(Library.ENGINE))
                .anyMatch(name -> name.startsWith("jakarta.jms-api"))
                .anyMatch(name -> name.startsWith("slf4j-api"))
                .noneMatch(name -> name.matches("(activemq|artemis|camel|micrometer|netty|picocli|spring).*"));
    }

    @Test
    void aPeerGetsWhatItSharesWithSaddlebagAndNothingOfTheOtherPeer() throws IOException {
        assertThat(names(Library.ACTIVEMQ))
                .anyMatch(name -> name.startsWith("activemq-client"))
                .anyMatch(name -> name.startsWith("jakarta.jms-api"))
                .noneMatch(name -> name.startsWith("artemis"));
    }

    @Test
    void everyLibraryFromMavenIsThere() throws IOException {
        for (Library library : EnumSet.complementOf(EnumSet.of(Library.SERVER))) {
            assertThat(library.jars()).isNotEmpty().allMatch(Files::exists);
        }
    }

    private static List<String> names(Library library) throws IOException {
        return library.jars().stream().map(jar -> jar.getFileName().toString()).toList();
    }
}
