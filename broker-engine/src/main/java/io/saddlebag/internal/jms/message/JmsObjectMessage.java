package io.saddlebag.internal.jms.message;

import io.saddlebag.internal.message.Body;
import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds its object serialized, so each read gives a new copy of the object as it was set. */
final class JmsObjectMessage extends JmsMessage implements ObjectMessage {
    private final List<String> trustedPackages;
    private byte @Nullable [] serialized;

    JmsObjectMessage(byte @Nullable [] serialized, List<String> trustedPackages) {
        this.serialized = serialized;
        this.trustedPackages = trustedPackages;
    }

    @Override
    Body sealBody() {
        return new Body.Serialized(serialized);
    }

    @Override
    @Nullable
    Object content() throws JMSException {
        return getObject();
    }

    @Override
    public void clearBody() {
        super.clearBody();
        serialized = null;
    }

    @Override
    public @Nullable Serializable getObject() throws JMSException {
        return serialized == null || serialized.length == 0 ? null : ObjectCodec.read(serialized, trustedPackages);
    }

    @Override
    public void setObject(@Nullable Serializable object) throws JMSException {
        checkBodyWritable();
        serialized = object == null ? null : ObjectCodec.write(object);
    }
}
