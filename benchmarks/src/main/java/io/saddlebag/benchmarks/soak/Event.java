package io.saddlebag.benchmarks.soak;

import io.saddlebag.benchmarks.child.Child;

/** What the broker's JVM tells the launcher of a message. A kill can fall between any two. */
enum Event {
    /** Told before the send. */
    OFFERED,
    /** Told after the send, or its commit, has returned. */
    CONFIRMED,
    /** Told before the acknowledgement or commit. */
    TAKEN,
    /** Told once the acknowledgement must be on disk. */
    SETTLED;

    /** Tells of the copy for one reader. A sender's events are about every copy. */
    void tell(Flow flow, int copy, long id) {
        Child.say(name() + " " + flow + " " + copy + " " + id);
    }
}
