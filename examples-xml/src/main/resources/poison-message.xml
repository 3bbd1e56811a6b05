<?xml version="1.0" encoding="UTF-8"?>
<!-- One of three orders keeps failing, and is dead-lettered. Once the cause is fixed, it is reissued and ships. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <bean id="broker" class="io.saddlebag.camel.BrokerComponent">
    <property name="brokerURL" value="vm://poison-message"/>
  </bean>

  <bean id="stock" class="io.saddlebag.examples.xml.Stock"/>

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <!-- The dead letter keeps the stack trace, so the log can do without seven copies of it. -->
    <onException>
      <exception>java.lang.IllegalArgumentException</exception>
      <redeliveryPolicy logExhausted="false"/>
    </onException>

    <route id="start">
      <from uri="timer:start?repeatCount=1"/>
      <split>
        <constant>saddle,stirrup,bridle</constant>
        <to uri="broker:queue:orders"/>
      </split>
      <setBody><constant>stirrup</constant></setBody>
      <to uri="broker:queue:new-products?scheduledDelay=15s"/>
    </route>

    <!-- The broker retries a failed order six times, a second apart, and then moves it to DLQ.orders. -->
    <route id="ship">
      <from uri="broker:queue:orders?errorHandlerLogStackTrace=false"/>
      <log message="Order for a ${body}"/>
      <bean ref="stock" method="check"/>
      <to uri="broker:queue:shipped"/>
      <log message="Shipped a ${body}"/>
    </route>

    <route id="fix">
      <from uri="broker:queue:new-products"/>
      <bean ref="stock" method="add"/>
      <log message="The shop now has a ${body}"/>
      <to uri="broker:queue:DLQ.orders?operation=reissue"/>
      <log message="Dead letters reissued: ${body}"/>
    </route>
  </camelContext>
</beans>
