package io.saddlebag.internal.host;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The started brokers of this JVM, by name. */
public final class BrokerNames {
    private static final Map<String, BrokerHost> STARTED = new ConcurrentHashMap<>();
    private static final Object CHANGES = new Object();

    private BrokerNames() {}

    public static @Nullable BrokerHost find(String name) {
        return STARTED.get(name);
    }

    static void claim(BrokerHost host) {
        if (STARTED.putIfAbsent(host.name(), host) != null) {
            throw new IllegalStateException(
                    "A broker named " + host.name() + " is running in this JVM already; give this one another name."
                            + " If a vm:// URL made the other, add create=false to that URL or start this broker first");
        }
        synchronized (CHANGES) {
            CHANGES.notifyAll();
        }
    }

    static void release(BrokerHost host) {
        STARTED.remove(host.name(), host);
    }

    /** Null if no such broker has begun to start in time. */
    static @Nullable BrokerHost await(String name, Duration patience) throws InterruptedException {
        long end = System.nanoTime() + patience.toNanos();
        synchronized (CHANGES) {
            for (long left = patience.toNanos(); left > 0 && find(name) == null; left = end - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(CHANGES, left);
            }
        }
        return find(name);
    }
}
