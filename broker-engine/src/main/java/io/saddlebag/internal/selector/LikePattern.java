package io.saddlebag.internal.selector;

import java.util.Arrays;
import java.util.function.Predicate;

/**
 * The pattern of a {@code LIKE}. After a mismatch only the latest {@code %} takes another character, since whatever an
 * earlier one could take, it can too. So a match costs at most the product of the two lengths.
 */
final class LikePattern implements Predicate<String> {
    static final int NO_ESCAPE = -1;

    private static final int ANY_ONE = -2;
    private static final int ANY_RUN = -3;

    /** Code points and wildcards. */
    private final int[] elements;

    /** Refuses a pattern that ends in its escape character with an {@link IllegalArgumentException}. */
    LikePattern(String pattern, int escape) {
        int[] points = pattern.codePoints().toArray();
        int length = 0;
        boolean escaped = false;
        for (int point : points.clone()) {
            if (escaped) {
                points[length++] = point;
                escaped = false;
            } else if (point == escape) {
                escaped = true;
            } else {
                points[length++] = point == '%' ? ANY_RUN : point == '_' ? ANY_ONE : point;
            }
        }
        if (escaped) {
            throw new IllegalArgumentException("the pattern ends in its escape character");
        }
        elements = Arrays.copyOf(points, length);
    }

    @Override
    public boolean test(String text) {
        int element = 0;
        int at = 0;
        int afterRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            int point = text.codePointAt(at);
            boolean more = element < elements.length;
            if (more && elements[element] == ANY_RUN) {
                afterRun = ++element;
                runEnd = at;
                if (afterRun == elements.length) {
                    return true;
                }
            } else if (more && (elements[element] == point || elements[element] == ANY_ONE)) {
                element++;
                at += Character.charCount(point);
            } else if (afterRun >= 0) {
                runEnd += Character.charCount(text.codePointAt(runEnd));
                at = runEnd;
                element = afterRun;
            } else {
                return false;
            }
        }
        while (element < elements.length && elements[element] == ANY_RUN) {
            element++;
        }
        return element == elements.length;
    }
}
