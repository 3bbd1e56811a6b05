package io.saddlebag.internal.jms.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.saddlebag.config.Address;
import io.saddlebag.internal.client.jms.BrokerSession;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import org.jspecify.annotations.Nullable;

/** A message with no body, and the headers of those that have one. Not thread-safe, apart from being settled. */
public class JmsMessage extends MessageProperties {
    private @Nullable MessageId id;
    private @Nullable Destination destination;
    private @Nullable Destination replyTo;
    private @Nullable String correlationId;
    private @Nullable String type;
    private int deliveryMode = DEFAULT_DELIVERY_MODE;
    private int priority = DEFAULT_PRIORITY;
    private long timestamp;
    private long expiration;
    private long deliveryTime;
    private boolean redelivered;
    private boolean bodyReadOnly;

    private @Nullable Envelope envelope;
    private Receipt receipt = Receipt.NONE;
    private int deliveryCount;
    private boolean firstOfGroup;

    public JmsMessage() {}

    /** Takes on an envelope's headers and properties; the subclass's constructor has taken its body. */
    final void receive(
            Envelope from, int deliveryCount, boolean firstOfGroup, Receipt receipt, JmsDestination.Owner owner) {
        this.envelope = from;
        this.deliveryCount = deliveryCount;
        this.firstOfGroup = firstOfGroup;
        this.receipt = receipt;
        Address replyAddress = from.replyTo();
        showSend(from, JmsDestination.of(from.destination(), owner));
        replyTo = replyAddress == null ? null : JmsDestination.of(replyAddress, owner);
        correlationId = from.correlationId();
        type = from.type();
        redelivered = deliveryCount > 1;
        bodyReadOnly = true;
        receiveProperties(from.properties());
    }

    /** Makes the envelope to send, and sets the headers that a send sets. Later changes here do not reach it. */
    public final Envelope seal(
            MessageId id,
            JmsDestination to,
            boolean persistent,
            int priority,
            long now,
            long expiration,
            long deliveryTime)
            throws JMSException {
        Address replyAddress =
                replyTo == null ? null : JmsDestination.from(replyTo).address();
        Envelope sealed = new Envelope(
                id,
                to.address(),
                null,
                replyAddress,
                correlationId,
                type,
                persistent,
                priority,
                now,
                expiration,
                deliveryTime,
                sentProperties(),
                sealBody(),
                null);
        showSend(sealed, to);
        return sealed;
    }

    private void showSend(Envelope sent, JmsDestination to) {
        id = sent.id();
        destination = to;
        deliveryMode = sent.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
        priority = sent.priority();
        timestamp = sent.timestamp();
        expiration = sent.expiration();
        deliveryTime = sent.deliveryTime() != 0 ? sent.deliveryTime() : sent.timestamp();
    }

    /** The body as it is now. What it shares with this message must be copied before it is next written. */
    Body sealBody() {
        return Body.NONE;
    }

    /** What {@link #getBody} returns, of whatever type; null if the body is empty. */
    @Nullable
    Object content() throws JMSException {
        return null;
    }

    final void makeBodyReadOnly() {
        bodyReadOnly = true;
    }

    final void checkBodyWritable() throws MessageNotWriteableException {
        if (bodyReadOnly) {
            throw new MessageNotWriteableException("The body is read-only until clearBody() is called");
        }
    }

    /** For the bodies that are either being written or being read. */
    final void checkBodyReadable() throws MessageNotReadableException {
        if (!bodyReadOnly) {
            throw new MessageNotReadableException("The body is write-only until reset() is called");
        }
    }

    @Override
    public void clearBody() {
        bodyReadOnly = false;
    }

    @Override
    public <T> @Nullable T getBody(Class<T> wanted) throws JMSException {
        Object content = content();
        if (content != null && !wanted.isInstance(content)) {
            throw new MessageFormatException("The body is a "
                    + content.getClass().getTypeName() + ", which cannot be assigned to " + wanted.getTypeName());
        }
        return wanted.cast(content);
    }

    @Override
    @SuppressWarnings("rawtypes") // The interface has it so.
    public boolean isBodyAssignableTo(Class wanted) throws JMSException {
        try {
            Object content = content();
            return content == null || wanted.isInstance(content);
        } catch (MessageFormatException unreadable) {
            return false;
        }
    }

    @Override
    public void acknowledge() throws JMSException {
        receipt.acknowledge();
    }

    @Override
    public void moveTo(BrokerSession transacted) {
        receipt.moveTo(transacted);
    }

    @Override
    public void done() {
        receipt.done();
    }

    @Override
    public void failed(Throwable cause, @Nullable String routeId) {
        receipt.failed(cause, routeId);
    }

    @Override
    public void rejected(Throwable cause, @Nullable String routeId) {
        receipt.rejected(cause, routeId);
    }

    @Override
    public void release(boolean seen) {
        receipt.release(seen);
    }

    @Override
    public @Nullable Envelope envelope() {
        return envelope;
    }

    @Override
    public int deliveryCount() {
        return deliveryCount;
    }

    @Override
    public boolean firstOfGroup() {
        return firstOfGroup;
    }

    @Override
    public @Nullable String getJMSMessageID() {
        return id == null ? null : id.toString();
    }

    @Override
    public void setJMSMessageID(@Nullable String id) {
        this.id = id == null ? null : MessageId.of(id);
    }

    /** Gives back exactly the bytes that were set. Text with characters beyond one byte is given as UTF-8. */
    @Override
    public byte @Nullable [] getJMSCorrelationIDAsBytes() {
        if (correlationId == null) {
            return null;
        }
        return correlationId.getBytes(ISO_8859_1.newEncoder().canEncode(correlationId) ? ISO_8859_1 : UTF_8);
    }

    @Override
    public void setJMSCorrelationIDAsBytes(byte @Nullable [] bytes) {
        correlationId = bytes == null ? null : new String(bytes, ISO_8859_1);
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return correlationId;
    }

    @Override
    public void setJMSCorrelationID(@Nullable String correlationId) {
        this.correlationId = correlationId;
    }

    @Override
    public @Nullable Destination getJMSDestination() {
        return destination;
    }

    @Override
    public void setJMSDestination(@Nullable Destination destination) {
        this.destination = destination;
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        return replyTo;
    }

    @Override
    public void setJMSReplyTo(@Nullable Destination replyTo) {
        this.replyTo = replyTo;
    }

    @Override
    public @Nullable String getJMSType() {
        return type;
    }

    @Override
    public void setJMSType(@Nullable String type) {
        this.type = type;
    }

    @Override
    public int getJMSDeliveryMode() {
        return deliveryMode;
    }

    @Override
    public void setJMSDeliveryMode(int deliveryMode) {
        this.deliveryMode = deliveryMode;
    }

    @Override
    public int getJMSPriority() {
        return priority;
    }

    @Override
    public void setJMSPriority(int priority) {
        this.priority = priority;
    }

    @Override
    public long getJMSTimestamp() {
        return timestamp;
    }

    @Override
    public void setJMSTimestamp(long timestamp) {
        this.timestamp = timestamp;
    }

    @Override
    public long getJMSExpiration() {
        return expiration;
    }

    @Override
    public void setJMSExpiration(long expiration) {
        this.expiration = expiration;
    }

    @Override
    public long getJMSDeliveryTime() {
        return deliveryTime;
    }

    @Override
    public void setJMSDeliveryTime(long deliveryTime) {
        this.deliveryTime = deliveryTime;
    }

    @Override
    public boolean getJMSRedelivered() {
        return redelivered;
    }

    @Override
    public void setJMSRedelivered(boolean redelivered) {
        this.redelivered = redelivered;
    }

    /** Leaves out the body and properties, which may be secret. */
    @Override
    public String toString() {
        return getClass().getSimpleName() + (id == null ? " not yet sent" : " " + id + " to " + destination);
    }
}
