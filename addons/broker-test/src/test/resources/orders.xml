<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd
                           http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core.xsd">

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route id="ticker">
      <from uri="timer:tick?period=1000"/>
      <to uri="broker:queue:ticks?timeToLive=10000"/>
    </route>
  </camelContext>

  <broker xmlns="http://activemq.apache.org/schema/core" id="broker" brokerName="live" dataDirectory="target/live-data">
    <destinationPolicy>
      <policyMap>
        <policyEntries>
          <policyEntry queue=">" expireMessagesPeriod="1000">
            <deadLetterStrategy>
              <sharedDeadLetterStrategy>
                <deadLetterQueue><queue physicalName="graveyard"/></deadLetterQueue>
              </sharedDeadLetterStrategy>
            </deadLetterStrategy>
          </policyEntry>
        </policyEntries>
      </policyMap>
    </destinationPolicy>
    <transportConnectors>
      <transportConnector uri="tcp://127.0.0.1:0"/>
    </transportConnectors>
  </broker>
</beans>
