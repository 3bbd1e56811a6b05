package io.saddlebag.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SectionTest {
    @Test
    void aRunReplacesOnlyItsOwnRows(@TempDir Path directory) throws IOException {
        Path page = Files.writeString(
                directory.resolve("page.md"), "Before\n<!-- generated: s -->\n<!-- end: s -->\nAfter\n");
        Section section = new Section("s", directory, page);
        List<String> heads = List.of("Name", "Figure");
        List<String> keys = List.of("a", "b", "c");

        section.publish(heads, keys, "b", new Result("the first", List.of(List.of("b", "1"))));
        section.publish(heads, keys, "a", new Result("the first", List.of(List.of("a", ""))));
        section.publish(heads, keys, "b", new Result("the second", List.of(List.of("b", "2"))));

        assertThat(page).hasContent("""
                Before
                <!-- generated: s -->
                | Name | Figure |
                |---|---|
                | a |  |
                | b | 2 |

                Measured with:

                - the first (a).
                - the second (b).
                <!-- end: s -->
                After
                """);
    }
}
