package io.saddlebag.admin;

import io.saddlebag.config.Address;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One queue or topic at one moment. */
public interface DestinationFigures {
    Address address();

    Counters counters();

    /** When the oldest waiting message arrived; empty if none waits. */
    Optional<Instant> headArrival();

    /** The age of the oldest waiting message; zero if none waits. */
    Duration headAge();

    Usage memory();

    long bytesOnDisk();

    boolean paused();

    boolean isDeadLetterQueue();
}
