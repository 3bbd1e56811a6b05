package io.saddlebag.internal.store.journal;

import java.nio.file.Path;

/** Something wrong at one place in a file. */
record Damage(Path file, long offset, String what) {
    @Override
    public String toString() {
        return file + " at offset " + offset + ": " + what;
    }
}
