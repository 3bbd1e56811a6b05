package io.saddlebag.benchmarks.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which artifact needs which, and where its jars are, as Maven's dependency plugin has written them down. */
final class Dependencies {
    private static final int INDENT = 3;
    /** An artifact that the tree has elsewhere is in parentheses, with no children. */
    private static final Pattern TREE_LINE = Pattern.compile("( *)\\(?[^:]+:([^:]+):.*");

    private static final Pattern LIST_LINE =
            Pattern.compile(" +[^:]+:([^:]+):.*?:(?:compile|runtime):(.+?)(?: -- module.*|\\e.*)?");

    private final Map<String, List<String>> needs = new HashMap<>();
    private final Map<String, List<Path>> jars = new HashMap<>();

    Dependencies(List<String> verboseTree, List<String> listWithFiles) {
        List<String> ancestors = new ArrayList<>();
        for (Matcher line : matches(TREE_LINE, verboseTree)) {
            int depth = line.group(1).length() / INDENT;
            ancestors.subList(depth, ancestors.size()).clear();
            if (depth > 0) {
                needs.computeIfAbsent(ancestors.get(depth - 1), id -> new ArrayList<>())
                        .add(line.group(2));
            }
            ancestors.add(line.group(2));
        }
        for (Matcher line : matches(LIST_LINE, listWithFiles)) {
            jars.computeIfAbsent(line.group(1), id -> new ArrayList<>()).add(Path.of(line.group(2)));
        }
    }

    /** The jars of these artifacts and all that they need, depth first, as Maven orders a classpath. */
    List<Path> jarsOf(List<String> artifactIds) {
        Set<String> reached = new LinkedHashSet<>();
        for (String id : artifactIds) {
            if (!jars.containsKey(id)) {
                throw new IllegalArgumentException(id + " is not a dependency of the benchmarks");
            }
            reach(id, reached);
        }
        return reached.stream()
                .flatMap(id -> jars.getOrDefault(id, List.of()).stream())
                .toList();
    }

    private void reach(String id, Set<String> reached) {
        if (reached.add(id)) {
            needs.getOrDefault(id, List.of()).forEach(needed -> reach(needed, reached));
        }
    }

    private static List<Matcher> matches(Pattern pattern, List<String> lines) {
        return lines.stream().map(pattern::matcher).filter(Matcher::matches).toList();
    }
}
