package io.saddlebag.internal.console.watch;

/**
 * Messages a second, over the last few seconds.
 *
 * @param growing whether the depth has risen throughout the last minute
 */
public record Rates(double enqueue, double dequeue, double expiry, boolean growing) {
    static final Rates NONE = new Rates(0, 0, 0, false);
}
