package io.saddlebag.internal.host;

import java.util.List;

/** Starts and stops what watches an active broker from inside. */
final class Monitors {
    private Monitors() {}

    /** Returns what stops them. The broker is active throughout. */
    static List<Runnable> start(BrokerHost host) {
        return List.of();
    }
}
