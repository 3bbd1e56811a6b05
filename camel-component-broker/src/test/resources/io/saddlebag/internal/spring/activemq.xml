<?xml version="1.0" encoding="UTF-8"?>
<!-- A warehouse's broker, as it might stand after some years on ActiveMQ. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans-2.0.xsd
                           http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core-5.15.9.xsd">

  <bean class="org.springframework.beans.factory.config.PropertyPlaceholderConfigurer">
    <property name="locations" value="file:${activemq.conf}/credentials.properties"/>
  </bean>

  <broker xmlns="http://activemq.apache.org/schema/core" id="broker" brokerName="lager-øst"
          dataDirectory="${activemq.data}" schedulerSupport="true" schedulePeriodForDestinationPurge="10000">
    <transportConnectors>
      <transportConnector name="openwire" uri="tcp://0.0.0.0:${openwire.port:61616}?maximumConnections=1000&amp;wireFormat.maxFrameSize=1048576"/>
    </transportConnectors>

    <destinationPolicy>
      <policyMap>
        <policyEntries>
          <policyEntry queue=">" memoryLimit="16 MB" queuePrefetch="1">
            <deadLetterStrategy><individualDeadLetterStrategy processExpired="false"/></deadLetterStrategy>
            <pendingQueuePolicy><storeCursor/></pendingQueuePolicy>
          </policyEntry>
          <policyEntry queue="picks.>" prioritizedMessages="true" queuePrefetch="5"
                       gcInactiveDestinations="true" inactiveTimoutBeforeGC="30000"/>
          <policyEntry topic="stock.>">
            <pendingMessageLimitStrategy><constantPendingMessageLimitStrategy limit="25"/></pendingMessageLimitStrategy>
            <subscriptionRecoveryPolicy><lastImageSubscriptionRecoveryPolicy/></subscriptionRecoveryPolicy>
          </policyEntry>
        </policyEntries>
      </policyMap>
    </destinationPolicy>

    <destinations>
      <queue physicalName="picks.new,picks.done"/>
      <topic physicalName="stock.levels"/>
    </destinations>

    <destinationInterceptors>
      <virtualDestinationInterceptor>
        <virtualDestinations>
          <compositeTopic name="stock.levels" forwardOnly="false">
            <forwardTo>
              <queue physicalName="audit"/>
              <filteredDestination selector="count &lt; 10" queue="reorder"/>
            </forwardTo>
          </compositeTopic>
        </virtualDestinations>
      </virtualDestinationInterceptor>
    </destinationInterceptors>

    <managementContext><managementContext createConnector="false"/></managementContext>

    <persistenceAdapter>
      <mKahaDB directory="${activemq.base}/stores">
        <filteredPersistenceAdapters>
          <filteredKahaDB queue="scans.>">
            <persistenceAdapter><kahaDB journalMaxFileLength="8mb" journalDiskSyncStrategy="periodic"/></persistenceAdapter>
          </filteredKahaDB>
          <filteredKahaDB perDestination="true">
            <persistenceAdapter><kahaDB indexCacheSize="500"/></persistenceAdapter>
          </filteredKahaDB>
        </filteredPersistenceAdapters>
      </mKahaDB>
    </persistenceAdapter>

    <plugins>
      <simpleAuthenticationPlugin>
        <users><authenticationUser username="picker" password="${picker.password}" groups="floor, readers"/></users>
      </simpleAuthenticationPlugin>
      <authorizationPlugin>
        <map>
          <authorizationMap>
            <authorizationEntries><authorizationEntry queue="picks.>" read="readers" write="floor" admin="floor"/></authorizationEntries>
            <tempDestinationAuthorizationEntry>
              <tempDestinationAuthorizationEntry read="floor" write="floor" admin="floor"/>
            </tempDestinationAuthorizationEntry>
          </authorizationMap>
        </map>
      </authorizationPlugin>
      <redeliveryPlugin fallbackToDeadLetter="true">
        <redeliveryPolicyMap>
          <redeliveryPolicyMap>
            <redeliveryPolicyEntries><redeliveryPolicy queue="picks.>" maximumRedeliveries="4"/></redeliveryPolicyEntries>
            <defaultEntry><redeliveryPolicy maximumRedeliveries="2" maximumRedeliveryDelay="-1"/></defaultEntry>
          </redeliveryPolicyMap>
        </redeliveryPolicyMap>
      </redeliveryPlugin>
      <discardingDLQBrokerPlugin dropOnly="scans\..*"/>
      <timeStampingBrokerPlugin ttlCeiling="3600000"/>
      <statisticsBrokerPlugin/>
    </plugins>

    <systemUsage>
      <systemUsage sendFailIfNoSpace="true">
        <storeUsage><storeUsage limit="1.5 GB"/></storeUsage>
        <tempUsage><tempUsage percentLimit="10"/></tempUsage>
      </systemUsage>
    </systemUsage>

    <shutdownHooks>
      <bean xmlns="http://www.springframework.org/schema/beans" class="org.apache.activemq.hooks.SpringContextHook"/>
    </shutdownHooks>
  </broker>
</beans>
