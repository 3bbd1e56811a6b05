package io.saddlebag.admin;

import java.util.List;
import java.util.Optional;

/** Part of a long list. */
public interface Page<T> {
    List<T> items();

    /** The cursor of the next page, or empty at the end. */
    Optional<String> next();
}
