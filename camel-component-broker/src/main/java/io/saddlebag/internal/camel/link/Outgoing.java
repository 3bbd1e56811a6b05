package io.saddlebag.internal.camel.link;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** A message that is ready to go. */
public record Outgoing(Destination destination, Message message, Qos qos) {
    /** Makes the message once there is a session to make it with. */
    @FunctionalInterface
    public interface Composer {
        Outgoing compose(Outlet outlet) throws JMSException;
    }
}
