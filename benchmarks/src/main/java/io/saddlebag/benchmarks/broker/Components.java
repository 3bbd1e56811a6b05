package io.saddlebag.benchmarks.broker;

import io.saddlebag.camel.BrokerComponent;
import org.apache.camel.Component;

/** The Camel component that each broker's users would have. */
public final class Components {
    private Components() {}

    public static Component of(RunningBroker broker) {
        if (broker instanceof EmbeddedSaddlebag saddlebag) {
            BrokerComponent component = new BrokerComponent();
            component.setBrokerURL(saddlebag.url());
            return component;
        }
        return CamelJms.over(broker.factory());
    }
}
