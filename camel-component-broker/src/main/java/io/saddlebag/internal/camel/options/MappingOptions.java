package io.saddlebag.internal.camel.options;

import org.apache.camel.spi.HeaderFilterStrategy;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** Options for turning Camel's messages into JMS messages and back. */
@UriParams
public abstract class MappingOptions extends ConnectionOptions {
    @UriParam(
            label = "common",
            enums = "Bytes,Map,Object,Stream,Text",
            description = "The kind of message to send, whatever the body's class.")
    private @Nullable String jmsMessageType;

    @UriParam(
            label = "advanced",
            defaultValue = "true",
            description = "Whether a received body is unpacked. If not, the body is the JMS message itself.")
    private boolean mapJmsMessage = true;

    @UriParam(label = "advanced", defaultValue = "true", description = "Whether a null body may be sent.")
    private boolean allowNullBody = true;

    @UriParam(label = "advanced", description = "Whether bodies may be sent and received as serialized Java objects.")
    private boolean objectMessageEnabled;

    @UriParam(label = "advanced", description = "A Spring MessageConverter that maps bodies in both directions.")
    private @Nullable Object messageConverter;

    @UriParam(
            label = "advanced",
            defaultValue = "default",
            enums = "default,passthrough",
            description = "Whether dots and hyphens in header names travel as _DOT_ and _HYPHEN_ (default) or as they "
                    + "are (passthrough).")
    private String jmsKeyFormatStrategy = "default";

    @UriParam(
            label = "advanced",
            description = "Chooses the headers that are sent and received, in place of the rule that drops those "
                    + "starting with Camel.")
    private @Nullable HeaderFilterStrategy headerFilterStrategy;

    @UriParam(
            label = "advanced",
            description = "Whether headers that a provider sets, such as JMSXUserID and JMSXAppID, are sent too.")
    private boolean includeAllJMSXProperties;

    @UriParam(label = "advanced", description = "Whether Date headers are sent in ISO 8601 form.")
    private boolean formatDateHeadersToIso8601;

    public @Nullable String getJmsMessageType() {
        return jmsMessageType;
    }

    public void setJmsMessageType(@Nullable String jmsMessageType) {
        this.jmsMessageType = jmsMessageType;
    }

    public boolean isMapJmsMessage() {
        return mapJmsMessage;
    }

    public void setMapJmsMessage(boolean mapJmsMessage) {
        this.mapJmsMessage = mapJmsMessage;
    }

    public boolean isAllowNullBody() {
        return allowNullBody;
    }

    public void setAllowNullBody(boolean allowNullBody) {
        this.allowNullBody = allowNullBody;
    }

    public boolean isObjectMessageEnabled() {
        return objectMessageEnabled;
    }

    public void setObjectMessageEnabled(boolean objectMessageEnabled) {
        this.objectMessageEnabled = objectMessageEnabled;
    }

    public @Nullable Object getMessageConverter() {
        return messageConverter;
    }

    public void setMessageConverter(@Nullable Object messageConverter) {
        this.messageConverter = messageConverter;
    }

    public String getJmsKeyFormatStrategy() {
        return jmsKeyFormatStrategy;
    }

    public void setJmsKeyFormatStrategy(String jmsKeyFormatStrategy) {
        this.jmsKeyFormatStrategy = jmsKeyFormatStrategy;
    }

    public @Nullable HeaderFilterStrategy getHeaderFilterStrategy() {
        return headerFilterStrategy;
    }

    public void setHeaderFilterStrategy(@Nullable HeaderFilterStrategy headerFilterStrategy) {
        this.headerFilterStrategy = headerFilterStrategy;
    }

    public boolean isIncludeAllJMSXProperties() {
        return includeAllJMSXProperties;
    }

    public void setIncludeAllJMSXProperties(boolean includeAllJMSXProperties) {
        this.includeAllJMSXProperties = includeAllJMSXProperties;
    }

    public boolean isFormatDateHeadersToIso8601() {
        return formatDateHeadersToIso8601;
    }

    public void setFormatDateHeadersToIso8601(boolean formatDateHeadersToIso8601) {
        this.formatDateHeadersToIso8601 = formatDateHeadersToIso8601;
    }
}
