package io.saddlebag.internal.core;

import io.saddlebag.internal.message.Envelope;
import java.util.List;

/**
 * A message, or a copy of it for another destination, and the inboxes that get it.
 *
 * @param published whether it counts as sent to the destination, as opposed to handed to one of its subscriptions
 */
public record Placement(Envelope message, Destination destination, List<Inbox> inboxes, boolean published) {
    public static Placement directly(Envelope message, Inbox inbox) {
        return new Placement(message, inbox.destination(), List.of(inbox), false);
    }
}
