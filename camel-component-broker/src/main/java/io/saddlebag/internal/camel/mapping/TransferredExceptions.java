package io.saddlebag.internal.camel.mapping;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import java.util.Optional;
import org.apache.camel.RuntimeCamelException;
import org.jspecify.annotations.Nullable;

/**
 * Carries the exception of a failed request in its reply: serialized, as camel-jms does, and also as text, for a caller
 * whose provider does not trust the exception's classes.
 */
public final class TransferredExceptions {
    private static final String CLASS = "CamelBrokerExceptionClass";
    private static final String TEXT = "CamelBrokerExceptionMessage";
    private static final int MAX_TEXT_CHARS = 4096;

    private TransferredExceptions() {}

    public static Message write(Session session, Throwable failure) throws JMSException {
        Message reply;
        try {
            reply = session.createObjectMessage(failure);
        } catch (JMSException | RuntimeException notSerializable) {
            reply = session.createMessage();
        }
        reply.setStringProperty(CLASS, failure.getClass().getName());
        String text = failure.getMessage();
        if (text != null) {
            reply.setStringProperty(TEXT, text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS)));
        }
        return reply;
    }

    /**
     * The exception that {@link #write} put in the reply, or null if it is an ordinary one.
     *
     * @param rebuild whether to try for an exception of the original class
     */
    public static @Nullable Throwable read(Message reply, boolean rebuild) throws JMSException {
        String className = reply.getStringProperty(CLASS);
        if (className == null) {
            return null;
        }
        String text = reply.getStringProperty(TEXT);
        Optional<Throwable> original =
                rebuild ? deserialize(reply).or(() -> construct(className, text)) : Optional.empty();
        return original.orElseGet(
                () -> new RuntimeCamelException("The request failed with " + className + ": " + text));
    }

    private static Optional<Throwable> deserialize(Message reply) {
        try {
            return reply instanceof ObjectMessage object && object.getObject() instanceof Throwable failure
                    ? Optional.of(failure)
                    : Optional.empty();
        } catch (JMSException | RuntimeException notTrusted) {
            return Optional.empty();
        }
    }

    /** The name comes from a message, so only the JDK's own exceptions are made this way. */
    private static Optional<Throwable> construct(String className, @Nullable String text) {
        if (!className.startsWith("java.")) {
            return Optional.empty();
        }
        try {
            Class<? extends Exception> type = Class.forName(className, false, ClassLoader.getPlatformClassLoader())
                    .asSubclass(Exception.class);
            return Optional.of(type.getConstructor(String.class).newInstance(text));
        } catch (ReflectiveOperationException | ClassCastException unfit) {
            return Optional.empty();
        }
    }
}
