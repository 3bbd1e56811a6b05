<?xml version="1.0" encoding="UTF-8"?>
<!-- The walk-through with a <broker> element, which can set all that a URL cannot. It needs no component bean. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:context="http://www.springframework.org/schema/context"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/context http://www.springframework.org/schema/context/spring-context.xsd
         http://saddlebag.io/schema/broker https://saddlebag.io/schema/broker/saddlebag.xsd
         http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <context:property-placeholder/>

  <broker xmlns="http://saddlebag.io/schema/broker" brokerName="broker-element">
    <systemUsage memoryLimit="64mb" storeLimit="1gb"/>
    <destinationPolicy>
      <policyMap>
        <policyEntries>
          <policyEntry queue="EXPIRE.>" expireMessagesPeriod="${expireMessagesPeriod:1000}">
            <deadLetterStrategy>
              <individualDeadLetterStrategy expiration="1h"/>
            </deadLetterStrategy>
          </policyEntry>
        </policyEntries>
      </policyMap>
    </destinationPolicy>
    <plugins>
      <discardingDLQBrokerPlugin dropAll="${dropAll:false}" reportInterval="10"/>
    </plugins>
    <console port="${consolePort:8161}" fallBackToFreePort="true"/>
  </broker>

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route id="persistent">
      <from uri="timer://foo?fixedRate=true&amp;period=1000"/>
      <to uri="broker:queue:EXPIRE.10S.PERSIST?timeToLive=10000"/>
    </route>
    <route id="non-persistent">
      <from uri="timer://foo?fixedRate=true&amp;period=1000"/>
      <to uri="broker:queue:EXPIRE.10S.NONPERSIST?timeToLive=10000&amp;deliveryMode=1"/>
    </route>
    <route id="low-priority">
      <from uri="timer://foo?fixedRate=true&amp;period=1000"/>
      <to uri="broker:queue:EXPIRE.10S.NONPERSIST.PRI1?timeToLive=10000&amp;deliveryMode=1&amp;priority=1"/>
    </route>
  </camelContext>
</beans>
