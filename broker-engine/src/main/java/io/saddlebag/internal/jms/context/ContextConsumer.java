package io.saddlebag.internal.jms.context;

import io.saddlebag.internal.jms.Unchecked;
import io.saddlebag.internal.jms.session.JmsConsumer;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

record ContextConsumer(JmsConsumer consumer) implements JMSConsumer {
    @Override
    public @Nullable String getMessageSelector() {
        return Unchecked.getOrNull(() -> consumer.getMessageSelector());
    }

    @Override
    public @Nullable MessageListener getMessageListener() {
        return Unchecked.getOrNull(() -> consumer.getMessageListener());
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) {
        Unchecked.run(() -> consumer.setMessageListener(listener));
    }

    @Override
    public @Nullable Message receive() {
        return receive(0);
    }

    @Override
    public @Nullable Message receive(long timeout) {
        try {
            return consumer.receive(timeout);
        } catch (JMSException e) {
            throw Unchecked.twinOf(e);
        }
    }

    @Override
    public @Nullable Message receiveNoWait() {
        return receive(JmsConsumer.NO_WAIT);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type) {
        return receiveBody(type, 0);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type, long timeout) {
        return Unchecked.getOrNull(() -> consumer.receiveBody(type, timeout));
    }

    @Override
    public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
        return receiveBody(type, JmsConsumer.NO_WAIT);
    }

    @Override
    public void close() {
        consumer.close();
    }
}
