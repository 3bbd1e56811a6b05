package io.saddlebag.internal.access;

import io.saddlebag.internal.host.BrokerHost;
import io.saddlebag.jms.BrokerConnectionFactory;
import java.lang.reflect.Constructor;

/** Calls the factory's hidden constructor, since Java cannot open one to a single other package. */
public final class Factories {
    private Factories() {}

    /** A factory that connects to this broker, whichever has its name at the time. */
    public static BrokerConnectionFactory of(BrokerHost host) {
        try {
            Constructor<BrokerConnectionFactory> hidden =
                    BrokerConnectionFactory.class.getDeclaredConstructor(BrokerHost.class);
            hidden.setAccessible(true);
            return hidden.newInstance(host);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The connection factory's constructor for a broker is missing", e);
        }
    }
}
