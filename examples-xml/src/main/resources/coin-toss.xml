<?xml version="1.0" encoding="UTF-8"?>
<!-- Tosses go to one topic. Each subscriber's selector takes one side of the coin. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <bean id="broker" class="io.saddlebag.camel.BrokerComponent">
    <property name="brokerURL" value="vm://coin-toss"/>
  </bean>

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route id="toss">
      <from uri="timer:toss?period=200"/>
      <choice>
        <when>
          <simple>${random(2)} == 0</simple>
          <setHeader name="side"><constant>heads</constant></setHeader>
        </when>
        <otherwise>
          <setHeader name="side"><constant>tails</constant></setHeader>
        </otherwise>
      </choice>
      <to uri="broker:topic:tosses"/>
    </route>
    <route id="heads">
      <from uri="broker:topic:tosses?selector=side='heads'"/>
      <to uri="broker:queue:heads"/>
    </route>
    <route id="tails">
      <from uri="broker:topic:tosses?selector=side='tails'"/>
      <to uri="broker:queue:tails"/>
    </route>
  </camelContext>
</beans>
