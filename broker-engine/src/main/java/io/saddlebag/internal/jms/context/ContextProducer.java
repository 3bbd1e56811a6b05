package io.saddlebag.internal.jms.context;

import io.saddlebag.internal.jms.Unchecked;
import io.saddlebag.internal.jms.message.JmsDestination;
import io.saddlebag.internal.jms.message.JmsMessage;
import io.saddlebag.internal.jms.session.JmsProducer;
import io.saddlebag.internal.jms.session.SendOptions;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import java.io.Serializable;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Only a set of options: it has nothing to close, and sends through its context's one producer. */
final class ContextProducer implements JMSProducer {
    private final JmsContext context;
    private final SendOptions options = new SendOptions();

    /** Holds the headers and properties that each message is given. */
    private final JmsMessage template = new JmsMessage();

    private @Nullable CompletionListener completionListener;

    ContextProducer(JmsContext context) {
        this.context = context;
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Message message) {
        return after(() -> {
            JmsProducer producer = context.producer();
            JmsDestination to = JmsDestination.from(destination);
            if (message != null) {
                applyTemplate(message);
            }
            producer.transmit(to, message, options, completionListener);
        });
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable String body) {
        return send(destination, context.createTextMessage(body));
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
        MapMessage message = context.createMapMessage();
        if (body != null) {
            body.forEach((name, value) -> Unchecked.run(() -> message.setObject(name, value)));
        }
        return send(destination, message);
    }

    @Override
    public JMSProducer send(Destination destination, byte @Nullable [] body) {
        return send(destination, body == null ? context.createBytesMessage() : context.createBytesMessage(body));
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Serializable body) {
        return send(destination, context.createObjectMessage(body));
    }

    private void applyTemplate(Message message) throws JMSException {
        for (String name : template.propertyNames()) {
            message.setObjectProperty(name, template.getObjectProperty(name));
        }
        if (getJMSCorrelationID() != null) {
            message.setJMSCorrelationID(getJMSCorrelationID());
        }
        if (getJMSReplyTo() != null) {
            message.setJMSReplyTo(getJMSReplyTo());
        }
        if (getJMSType() != null) {
            message.setJMSType(getJMSType());
        }
    }

    private JMSProducer after(Unchecked.Action action) {
        Unchecked.run(action);
        return this;
    }

    @Override
    public int getDeliveryMode() {
        return options.deliveryMode();
    }

    @Override
    public JMSProducer setDeliveryMode(int deliveryMode) {
        return after(() -> options.deliveryMode(deliveryMode));
    }

    @Override
    public int getPriority() {
        return options.priority();
    }

    @Override
    public JMSProducer setPriority(int priority) {
        return after(() -> options.priority(priority));
    }

    @Override
    public long getTimeToLive() {
        return options.timeToLive();
    }

    @Override
    public JMSProducer setTimeToLive(long timeToLive) {
        return after(() -> options.timeToLive(timeToLive));
    }

    @Override
    public long getDeliveryDelay() {
        return options.deliveryDelay();
    }

    @Override
    public JMSProducer setDeliveryDelay(long deliveryDelay) {
        return after(() -> options.deliveryDelay(deliveryDelay));
    }

    @Override
    public boolean getDisableMessageID() {
        return options.disableMessageId();
    }

    @Override
    public JMSProducer setDisableMessageID(boolean disableMessageId) {
        return after(() -> options.disableMessageId(disableMessageId));
    }

    @Override
    public boolean getDisableMessageTimestamp() {
        return options.disableTimestamp();
    }

    @Override
    public JMSProducer setDisableMessageTimestamp(boolean disableTimestamp) {
        return after(() -> options.disableTimestamp(disableTimestamp));
    }

    @Override
    public @Nullable CompletionListener getAsync() {
        return completionListener;
    }

    @Override
    public JMSProducer setAsync(@Nullable CompletionListener listener) {
        completionListener = listener;
        return this;
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return template.getJMSCorrelationID();
    }

    @Override
    public JMSProducer setJMSCorrelationID(@Nullable String correlationId) {
        return after(() -> template.setJMSCorrelationID(correlationId));
    }

    @Override
    public byte @Nullable [] getJMSCorrelationIDAsBytes() {
        return template.getJMSCorrelationIDAsBytes();
    }

    @Override
    public JMSProducer setJMSCorrelationIDAsBytes(byte @Nullable [] correlationId) {
        return after(() -> template.setJMSCorrelationIDAsBytes(correlationId));
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        return template.getJMSReplyTo();
    }

    @Override
    public JMSProducer setJMSReplyTo(@Nullable Destination replyTo) {
        return after(() -> template.setJMSReplyTo(replyTo));
    }

    @Override
    public @Nullable String getJMSType() {
        return template.getJMSType();
    }

    @Override
    public JMSProducer setJMSType(@Nullable String type) {
        return after(() -> template.setJMSType(type));
    }

    @Override
    public JMSProducer setProperty(String name, boolean value) {
        return after(() -> template.setBooleanProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, byte value) {
        return after(() -> template.setByteProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, short value) {
        return after(() -> template.setShortProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, int value) {
        return after(() -> template.setIntProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, long value) {
        return after(() -> template.setLongProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, float value) {
        return after(() -> template.setFloatProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, double value) {
        return after(() -> template.setDoubleProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable String value) {
        return after(() -> template.setStringProperty(name, value));
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable Object value) {
        return after(() -> template.setObjectProperty(name, value));
    }

    @Override
    public boolean getBooleanProperty(String name) {
        return Unchecked.get(() -> template.getBooleanProperty(name));
    }

    @Override
    public byte getByteProperty(String name) {
        return Unchecked.get(() -> template.getByteProperty(name));
    }

    @Override
    public short getShortProperty(String name) {
        return Unchecked.get(() -> template.getShortProperty(name));
    }

    @Override
    public int getIntProperty(String name) {
        return Unchecked.get(() -> template.getIntProperty(name));
    }

    @Override
    public long getLongProperty(String name) {
        return Unchecked.get(() -> template.getLongProperty(name));
    }

    @Override
    public float getFloatProperty(String name) {
        return Unchecked.get(() -> template.getFloatProperty(name));
    }

    @Override
    public double getDoubleProperty(String name) {
        return Unchecked.get(() -> template.getDoubleProperty(name));
    }

    @Override
    public @Nullable String getStringProperty(String name) {
        return Unchecked.getOrNull(() -> template.getStringProperty(name));
    }

    @Override
    public @Nullable Object getObjectProperty(String name) {
        return template.getObjectProperty(name);
    }

    @Override
    public boolean propertyExists(String name) {
        return template.propertyExists(name);
    }

    @Override
    public JMSProducer clearProperties() {
        return after(template::clearProperties);
    }

    @Override
    public Set<String> getPropertyNames() {
        return Collections.unmodifiableSet(new AbstractSet<>() {
            @Override
            public Iterator<String> iterator() {
                return template.propertyNames().iterator();
            }

            @Override
            public int size() {
                return template.propertyNames().size();
            }
        });
    }
}
