package io.saddlebag.internal.queue;

import io.saddlebag.internal.message.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a queue needs of the broker around it. Only {@link #mayDeliver} is called under the queue's lock. */
public interface QueueOwner {
    /** Reads a message that is not in memory; null if it has gone meanwhile. */
    @Nullable
    Envelope load(Entry entry);

    /** Removes a message for good, without waiting for the disk. */
    void remove(Claim claim, Outcome outcome);

    /** Dead-letters or drops expired messages. Returns false if some had to be put back. */
    boolean expire(List<Claim> claims);

    boolean mayDeliver();
}
