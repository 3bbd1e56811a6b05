package io.saddlebag.internal.camel.mapping;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The headers that every received message has, even if their value is null. */
public enum StandardHeader {
    CORRELATION_ID("JMSCorrelationID"),
    CORRELATION_ID_AS_BYTES("JMSCorrelationIDAsBytes"),
    DELIVERY_MODE("JMSDeliveryMode"),
    DESTINATION("JMSDestination"),
    EXPIRATION("JMSExpiration"),
    MESSAGE_ID("JMSMessageID"),
    PRIORITY("JMSPriority"),
    REDELIVERED("JMSRedelivered"),
    REPLY_TO("JMSReplyTo"),
    TIMESTAMP("JMSTimestamp"),
    TYPE("JMSType"),
    DELIVERY_COUNT("JMSXDeliveryCount"),
    GROUP_ID("JMSXGroupID"),
    USER_ID("JMSXUserID"),
    CAMEL_TIMESTAMP(Exchange.MESSAGE_TIMESTAMP);

    static final List<StandardHeader> ALL = List.of(values());
    private static final Map<String, StandardHeader> BY_KEY =
            ALL.stream().collect(Collectors.toMap(StandardHeader::key, header -> header));

    private final String key;

    StandardHeader(String key) {
        this.key = key;
    }

    public String key() {
        return key;
    }

    /** The header that is spelt exactly so. */
    static @Nullable StandardHeader named(String key) {
        return BY_KEY.get(key);
    }

    @Nullable
    Object read(Message message) throws JMSException {
        return switch (this) {
            case CORRELATION_ID -> message.getJMSCorrelationID();
            case CORRELATION_ID_AS_BYTES -> correlationBytes(message);
            case DELIVERY_MODE -> message.getJMSDeliveryMode();
            case DESTINATION -> message.getJMSDestination();
            case EXPIRATION -> message.getJMSExpiration();
            case MESSAGE_ID -> message.getJMSMessageID();
            case PRIORITY -> message.getJMSPriority();
            case REDELIVERED -> message.getJMSRedelivered();
            case REPLY_TO -> message.getJMSReplyTo();
            case TIMESTAMP, CAMEL_TIMESTAMP -> message.getJMSTimestamp();
            case TYPE -> message.getJMSType();
            case DELIVERY_COUNT, GROUP_ID, USER_ID -> message.getObjectProperty(key);
        };
    }

    private static byte @Nullable [] correlationBytes(Message message) {
        try {
            return message.getJMSCorrelationIDAsBytes();
        } catch (JMSException | UnsupportedOperationException optionalInJms) {
            return null;
        }
    }
}
