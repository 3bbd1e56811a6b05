package io.saddlebag.internal.core;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Summary;
import org.jspecify.annotations.Nullable;

/** What the engine asks of the scheduler, which stands on the engine. */
public interface Scheduling {
    String NAME_PROPERTY = "AMQ_SCHEDULED_NAME";

    /** Whether the message asks for a schedule; {@code INVALID_MESSAGE} if it asks wrongly. */
    boolean isRequestedBy(Envelope message);

    /** Why a job of this size cannot be taken now, or null if it can. */
    @Nullable
    String refusal(long bytes);

    /** Makes the message a job when the transfer commits. */
    void add(Transfer transfer, Envelope message);

    void restore(Holder holder);

    void restore(long key, Summary summary, int count);
}
