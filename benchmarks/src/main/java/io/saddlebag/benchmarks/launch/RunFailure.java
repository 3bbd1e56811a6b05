package io.saddlebag.benchmarks.launch;

/** A child JVM crashed, hung or failed one of its checks, so it has no figures. */
public final class RunFailure extends Exception {
    private static final long serialVersionUID = 1;

    public RunFailure(String message) {
        super(message);
    }
}
