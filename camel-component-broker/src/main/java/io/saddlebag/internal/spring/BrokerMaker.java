package io.saddlebag.internal.spring;

import io.saddlebag.Broker;
import io.saddlebag.config.BrokerSettings;

/** Makes the broker that an element declares. The test harness registers a bean of this type to supply its own. */
@FunctionalInterface
public interface BrokerMaker {
    BrokerMaker AS_DECLARED = settings -> Broker.builder().settings(settings).build();

    Broker make(BrokerSettings settings);
}
