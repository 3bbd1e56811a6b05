package io.saddlebag.internal.console.watch;

/**
 * Messages a second, smoothed over a few seconds.
 *
 * @param expiring whether a message expired in the last minute
 * @param growing whether the depth has risen throughout the last minute
 */
public record Rates(double enqueue, double dequeue, boolean expiring, boolean growing) {
    static final Rates NONE = new Rates(0, 0, false, false);
}
