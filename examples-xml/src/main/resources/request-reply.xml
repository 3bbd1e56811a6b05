<?xml version="1.0" encoding="UTF-8"?>
<!-- One route asks through a queue and waits. The other's last body is the reply. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <bean id="broker" class="io.saddlebag.camel.BrokerComponent">
    <property name="brokerURL" value="vm://request-reply"/>
  </bean>

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route id="ask">
      <from uri="timer:ask?period=2000"/>
      <setBody><constant>saddle</constant></setBody>
      <to uri="broker:queue:prices?requestTimeout=5s" pattern="InOut"/>
      <log message="The reply is: ${body}"/>
    </route>

    <!-- Defer keeps it answering during a shutdown, until the last request has its reply. -->
    <route id="answer" shutdownRoute="Defer">
      <from uri="broker:queue:prices"/>
      <transform><simple>A ${body} costs 250</simple></transform>
    </route>
  </camelContext>
</beans>
