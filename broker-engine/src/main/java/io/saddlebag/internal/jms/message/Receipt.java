package io.saddlebag.internal.jms.message;

import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.client.jms.SettleableMessage;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** A received message's tie to its session. Only a session that settles messages one by one overrides the defaults. */
public interface Receipt extends SettleableMessage {
    /** For a message that was browsed or not received at all, which has nothing to settle. */
    Receipt NONE = () -> {};

    /** Does what {@code Message.acknowledge()} means in the session's mode. */
    void acknowledge() throws JMSException;

    @Override
    default void done() {}

    @Override
    default void failed(Throwable cause, @Nullable String routeId) {}

    @Override
    default void rejected(Throwable cause, @Nullable String routeId) {}

    @Override
    default void release(boolean seen) {}

    @Override
    default void moveTo(BrokerSession transacted) {}
}
