package io.saddlebag.camel;

import io.saddlebag.internal.camel.LinkedComponent;
import io.saddlebag.internal.camel.options.EndpointOptions;
import jakarta.jms.ConnectionFactory;
import java.time.Duration;
import org.apache.camel.LoggingLevel;
import org.apache.camel.spi.HeaderFilterStrategy;
import org.apache.camel.spi.Metadata;
import org.jspecify.annotations.Nullable;

/** A setter for each endpoint option, so that a bean definition or Java code can give the default for all endpoints. */
abstract class EndpointDefaults extends LinkedComponent {
    @Metadata(label = "advanced", description = "The defaults for all endpoints.")
    private EndpointOptions configuration = new EndpointOptions();

    /**
     * Not part of the public API: Camel's generated configurer needs it.
     */
    @Override
    public EndpointOptions getConfiguration() {
        return configuration;
    }

    /**
     * Not part of the public API: Camel's generated configurer needs it.
     */
    public void setConfiguration(EndpointOptions configuration) {
        this.configuration = configuration;
    }

    public void setConnectionFactory(@Nullable ConnectionFactory connectionFactory) {
        configuration.setConnectionFactory(connectionFactory);
    }

    public void setUsername(@Nullable String username) {
        configuration.setUsername(username);
    }

    /** The spelling of ActiveMQ's component. */
    public void setUserName(@Nullable String userName) {
        setUsername(userName);
    }

    public void setPassword(@Nullable String password) {
        configuration.setPassword(password);
    }

    public void setClientId(@Nullable String clientId) {
        configuration.setClientId(clientId);
    }

    public void setTestConnectionOnStartup(boolean testConnectionOnStartup) {
        configuration.setTestConnectionOnStartup(testConnectionOnStartup);
    }

    public void setRecoveryInterval(long recoveryInterval) {
        configuration.setRecoveryInterval(recoveryInterval);
    }

    public void setTransacted(boolean transacted) {
        configuration.setTransacted(transacted);
    }

    public void setTransactionManager(@Nullable Object transactionManager) {
        configuration.setTransactionManager(transactionManager);
    }

    public void setTransactionName(@Nullable String transactionName) {
        configuration.setTransactionName(transactionName);
    }

    public void setTransactionTimeout(int transactionTimeout) {
        configuration.setTransactionTimeout(transactionTimeout);
    }

    public void setJmsMessageType(@Nullable String jmsMessageType) {
        configuration.setJmsMessageType(jmsMessageType);
    }

    public void setMapJmsMessage(boolean mapJmsMessage) {
        configuration.setMapJmsMessage(mapJmsMessage);
    }

    public void setAllowNullBody(boolean allowNullBody) {
        configuration.setAllowNullBody(allowNullBody);
    }

    public void setObjectMessageEnabled(boolean objectMessageEnabled) {
        configuration.setObjectMessageEnabled(objectMessageEnabled);
    }

    public void setMessageConverter(@Nullable Object messageConverter) {
        configuration.setMessageConverter(messageConverter);
    }

    public void setJmsKeyFormatStrategy(String jmsKeyFormatStrategy) {
        configuration.setJmsKeyFormatStrategy(jmsKeyFormatStrategy);
    }

    public void setHeaderFilterStrategy(@Nullable HeaderFilterStrategy headerFilterStrategy) {
        configuration.setHeaderFilterStrategy(headerFilterStrategy);
    }

    public void setIncludeAllJMSXProperties(boolean includeAllJMSXProperties) {
        configuration.setIncludeAllJMSXProperties(includeAllJMSXProperties);
    }

    public void setFormatDateHeadersToIso8601(boolean formatDateHeadersToIso8601) {
        configuration.setFormatDateHeadersToIso8601(formatDateHeadersToIso8601);
    }

    public void setConcurrentConsumers(int concurrentConsumers) {
        configuration.setConcurrentConsumers(concurrentConsumers);
    }

    public void setMaxConcurrentConsumers(int maxConcurrentConsumers) {
        configuration.setMaxConcurrentConsumers(maxConcurrentConsumers);
    }

    public void setAsyncConsumer(boolean asyncConsumer) {
        configuration.setAsyncConsumer(asyncConsumer);
    }

    public void setSelector(@Nullable String selector) {
        configuration.setSelector(selector);
    }

    public void setDurableSubscriptionName(@Nullable String durableSubscriptionName) {
        configuration.setDurableSubscriptionName(durableSubscriptionName);
    }

    public void setSubscriptionName(@Nullable String subscriptionName) {
        configuration.setSubscriptionName(subscriptionName);
    }

    public void setSubscriptionDurable(boolean subscriptionDurable) {
        configuration.setSubscriptionDurable(subscriptionDurable);
    }

    public void setSubscriptionShared(boolean subscriptionShared) {
        configuration.setSubscriptionShared(subscriptionShared);
    }

    public void setPubSubNoLocal(boolean pubSubNoLocal) {
        configuration.setPubSubNoLocal(pubSubNoLocal);
    }

    public void setAcknowledgementModeName(String acknowledgementModeName) {
        configuration.setAcknowledgementModeName(acknowledgementModeName);
    }

    public void setAutoStartup(boolean autoStartup) {
        configuration.setAutoStartup(autoStartup);
    }

    public void setAsyncStartListener(boolean asyncStartListener) {
        configuration.setAsyncStartListener(asyncStartListener);
    }

    public void setReceiveTimeout(long receiveTimeout) {
        configuration.setReceiveTimeout(receiveTimeout);
    }

    public void setErrorHandlerLoggingLevel(LoggingLevel errorHandlerLoggingLevel) {
        configuration.setErrorHandlerLoggingLevel(errorHandlerLoggingLevel);
    }

    public void setErrorHandlerLogStackTrace(boolean errorHandlerLogStackTrace) {
        configuration.setErrorHandlerLogStackTrace(errorHandlerLogStackTrace);
    }

    public void setBrowseLimit(int browseLimit) {
        configuration.setBrowseLimit(browseLimit);
    }

    public void setReplyTo(@Nullable String replyTo) {
        configuration.setReplyTo(replyTo);
    }

    public void setReplyToType(@Nullable String replyToType) {
        configuration.setReplyToType(replyToType);
    }

    public void setReplyToOverride(@Nullable String replyToOverride) {
        configuration.setReplyToOverride(replyToOverride);
    }

    public void setRequestTimeout(long requestTimeout) {
        configuration.setRequestTimeout(requestTimeout);
    }

    public void setSynchronous(boolean synchronous) {
        configuration.setSynchronous(synchronous);
    }

    public void setDisableReplyTo(boolean disableReplyTo) {
        configuration.setDisableReplyTo(disableReplyTo);
    }

    public void setUseMessageIDAsCorrelationID(boolean useMessageIDAsCorrelationID) {
        configuration.setUseMessageIDAsCorrelationID(useMessageIDAsCorrelationID);
    }

    public void setReplyToDeliveryPersistent(boolean replyToDeliveryPersistent) {
        configuration.setReplyToDeliveryPersistent(replyToDeliveryPersistent);
    }

    public void setReplyToSameDestinationAllowed(boolean replyToSameDestinationAllowed) {
        configuration.setReplyToSameDestinationAllowed(replyToSameDestinationAllowed);
    }

    public void setTransferException(boolean transferException) {
        configuration.setTransferException(transferException);
    }

    public void setTimeToLive(long timeToLive) {
        configuration.setTimeToLive(timeToLive);
    }

    public void setPriority(int priority) {
        configuration.setPriority(priority);
    }

    public void setDeliveryPersistent(boolean deliveryPersistent) {
        configuration.setDeliveryPersistent(deliveryPersistent);
    }

    public void setDeliveryMode(int deliveryMode) {
        configuration.setDeliveryMode(Integer.toString(deliveryMode));
    }

    public void setDeliveryDelay(long deliveryDelay) {
        configuration.setDeliveryDelay(deliveryDelay);
    }

    public void setExplicitQosEnabled(boolean explicitQosEnabled) {
        configuration.setExplicitQosEnabled(explicitQosEnabled);
    }

    public void setPreserveMessageQos(boolean preserveMessageQos) {
        configuration.setPreserveMessageQos(preserveMessageQos);
    }

    public void setDisableTimeToLive(boolean disableTimeToLive) {
        configuration.setDisableTimeToLive(disableTimeToLive);
    }

    public void setIncludeSentJMSMessageID(boolean includeSentJMSMessageID) {
        configuration.setIncludeSentJMSMessageID(includeSentJMSMessageID);
    }

    public void setScheduledDelay(long scheduledDelay) {
        configuration.setScheduledDelay(Duration.ofMillis(scheduledDelay));
    }

    public void setScheduledPeriod(long scheduledPeriod) {
        configuration.setScheduledPeriod(Duration.ofMillis(scheduledPeriod));
    }

    public void setScheduledRepeat(int scheduledRepeat) {
        configuration.setScheduledRepeat(scheduledRepeat);
    }

    public void setScheduledCron(@Nullable String scheduledCron) {
        configuration.setScheduledCron(scheduledCron);
    }

    public void setScheduleName(@Nullable String scheduleName) {
        configuration.setScheduleName(scheduleName);
    }

    public void setAcceptMessagesWhileStopping(boolean acceptMessagesWhileStopping) {
        configuration.setAcceptMessagesWhileStopping(acceptMessagesWhileStopping);
    }

    public void setAllowReplyManagerQuickStop(boolean allowReplyManagerQuickStop) {
        configuration.setAllowReplyManagerQuickStop(allowReplyManagerQuickStop);
    }

    public void setAsyncStopListener(boolean asyncStopListener) {
        configuration.setAsyncStopListener(asyncStopListener);
    }

    public void setCacheLevel(int cacheLevel) {
        configuration.setCacheLevel(cacheLevel);
    }

    public void setCacheLevelName(@Nullable String cacheLevelName) {
        configuration.setCacheLevelName(cacheLevelName);
    }

    public void setConsumerType(@Nullable String consumerType) {
        configuration.setConsumerType(consumerType);
    }

    public void setDefaultTaskExecutorType(@Nullable String defaultTaskExecutorType) {
        configuration.setDefaultTaskExecutorType(defaultTaskExecutorType);
    }

    public void setEagerLoadingOfProperties(boolean eagerLoadingOfProperties) {
        configuration.setEagerLoadingOfProperties(eagerLoadingOfProperties);
    }

    public void setExposeListenerSession(boolean exposeListenerSession) {
        configuration.setExposeListenerSession(exposeListenerSession);
    }

    public void setIdleConsumerLimit(int idleConsumerLimit) {
        configuration.setIdleConsumerLimit(idleConsumerLimit);
    }

    public void setIdleReceivesPerTaskLimit(int idleReceivesPerTaskLimit) {
        configuration.setIdleReceivesPerTaskLimit(idleReceivesPerTaskLimit);
    }

    public void setIdleTaskExecutionLimit(int idleTaskExecutionLimit) {
        configuration.setIdleTaskExecutionLimit(idleTaskExecutionLimit);
    }

    public void setLazyCreateTransactionManager(boolean lazyCreateTransactionManager) {
        configuration.setLazyCreateTransactionManager(lazyCreateTransactionManager);
    }

    public void setMaxMessagesPerTask(int maxMessagesPerTask) {
        configuration.setMaxMessagesPerTask(maxMessagesPerTask);
    }

    public void setMessageIdEnabled(boolean messageIdEnabled) {
        configuration.setMessageIdEnabled(messageIdEnabled);
    }

    public void setMessageTimestampEnabled(boolean messageTimestampEnabled) {
        configuration.setMessageTimestampEnabled(messageTimestampEnabled);
    }

    public void setReplyToCacheLevelName(@Nullable String replyToCacheLevelName) {
        configuration.setReplyToCacheLevelName(replyToCacheLevelName);
    }

    public void setReplyToConcurrentConsumers(int replyToConcurrentConsumers) {
        configuration.setReplyToConcurrentConsumers(replyToConcurrentConsumers);
    }

    public void setReplyToConsumerType(@Nullable String replyToConsumerType) {
        configuration.setReplyToConsumerType(replyToConsumerType);
    }

    public void setReplyToMaxConcurrentConsumers(int replyToMaxConcurrentConsumers) {
        configuration.setReplyToMaxConcurrentConsumers(replyToMaxConcurrentConsumers);
    }

    public void setReplyToOnTimeoutMaxConcurrentConsumers(int replyToOnTimeoutMaxConcurrentConsumers) {
        configuration.setReplyToOnTimeoutMaxConcurrentConsumers(replyToOnTimeoutMaxConcurrentConsumers);
    }

    public void setRequestTimeoutCheckerInterval(long requestTimeoutCheckerInterval) {
        configuration.setRequestTimeoutCheckerInterval(requestTimeoutCheckerInterval);
    }

    public void setTaskExecutor(@Nullable Object taskExecutor) {
        configuration.setTaskExecutor(taskExecutor);
    }

    public void setTransactedInOut(boolean transactedInOut) {
        configuration.setTransactedInOut(transactedInOut);
    }

    public void setUsePooledConnection(boolean usePooledConnection) {
        configuration.setUsePooledConnection(usePooledConnection);
    }

    public void setUseSingleConnection(boolean useSingleConnection) {
        configuration.setUseSingleConnection(useSingleConnection);
    }
}
