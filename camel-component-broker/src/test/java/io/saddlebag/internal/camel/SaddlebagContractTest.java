package io.saddlebag.internal.camel;

import io.saddlebag.Broker;
import jakarta.jms.ConnectionFactory;

class SaddlebagContractTest extends ComponentContract {
    private final Broker broker =
            Broker.builder().settings(App.settings().build()).build();

    @Override
    void startBroker() {
        broker.start();
    }

    @Override
    void stopBroker() {
        broker.close();
    }

    @Override
    ConnectionFactory factory() {
        return broker.connectionFactory();
    }

    @Override
    String deadLetterQueue(String queue) {
        return "DLQ." + queue;
    }
}
