package io.saddlebag.admin;

/** How much of a limit is taken, in bytes. */
public interface Usage {
    long used();

    long limit();

    default int percent() {
        return limit() <= 0 ? 0 : (int) (100.0 * used() / limit());
    }
}
