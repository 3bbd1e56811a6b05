package io.saddlebag.internal.connection;

import io.saddlebag.internal.core.Inbox;
import io.saddlebag.internal.queue.MessageQueue;
import io.saddlebag.internal.queue.Taker;
import java.util.function.Function;

/** A consumer's attachment to one queue or subscription. */
final class Feed {
    final Inbox inbox;
    final Taker taker;

    Feed(Inbox inbox, Function<Feed, Taker> taker) {
        this.inbox = inbox;
        this.taker = taker.apply(this);
    }

    MessageQueue queue() {
        return inbox.queue();
    }
}
