package io.saddlebag.internal.jms.message;

import io.saddlebag.internal.message.Body;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.jspecify.annotations.Nullable;

final class JmsTextMessage extends JmsMessage implements TextMessage {
    private @Nullable String text;

    JmsTextMessage(@Nullable String text) {
        this.text = text;
    }

    @Override
    Body sealBody() {
        return new Body.Text(text);
    }

    @Override
    @Nullable
    Object content() {
        return text;
    }

    @Override
    public void clearBody() {
        super.clearBody();
        text = null;
    }

    @Override
    public @Nullable String getText() {
        return text;
    }

    @Override
    public void setText(@Nullable String text) throws JMSException {
        checkBodyWritable();
        this.text = text;
    }
}
