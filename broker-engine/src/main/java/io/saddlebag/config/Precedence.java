package io.saddlebag.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** ActiveMQ's order among patterns that match one destination. */
final class Precedence {
    private Precedence() {}

    /** The items whose pattern matches, closest first. Those with no pattern come last. */
    static <T> List<T> matching(List<T> items, Function<T, Optional<Address>> patternOf, Address destination) {
        List<Match<T>> matches = new ArrayList<>();
        List<T> fallbacks = new ArrayList<>();
        for (T item : items) {
            Optional<Address> pattern = patternOf.apply(item);
            if (pattern.isEmpty()) {
                fallbacks.add(item);
                continue;
            }
            for (Address member : pattern.get().members()) {
                if (member.matches(destination)) {
                    matches.add(new Match<>(member, item));
                }
            }
        }
        // Covering is only a partial order, so sort by name and then take the first that covers none of the rest.
        matches.sort((a, b) -> a.pattern.compareTo(b.pattern));
        List<T> ordered = new ArrayList<>();
        while (!matches.isEmpty()) {
            int next = 0;
            while (next < matches.size() - 1 && coversAnother(matches.get(next).pattern, matches)) {
                next++;
            }
            ordered.add(matches.remove(next).item);
        }
        ordered.addAll(fallbacks);
        return ordered;
    }

    private static <T> boolean coversAnother(Address pattern, List<Match<T>> matches) {
        return matches.stream().anyMatch(other -> pattern.matches(other.pattern) && !other.pattern.matches(pattern));
    }

    private record Match<T>(Address pattern, T item) {}
}
