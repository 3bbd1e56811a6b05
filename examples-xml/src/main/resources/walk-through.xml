<?xml version="1.0" encoding="UTF-8"?>
<!-- Each second, three queues get a message that lives for ten seconds. Nothing consumes them. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:context="http://www.springframework.org/schema/context"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/context http://www.springframework.org/schema/context/spring-context.xsd
         http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <context:property-placeholder/>

  <!-- vm://localhost is enough. The two options are this example's switches, and change nothing until they are set. -->
  <bean id="broker" class="io.saddlebag.camel.BrokerComponent">
    <property name="brokerURL"
              value="vm://localhost?broker.expireMessagesPeriod=${expireMessagesPeriod:1000}&amp;broker.discardingDLQ.dropAll=${dropAll:false}"/>
  </bean>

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
