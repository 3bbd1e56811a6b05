<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route>
      <from uri="activemq:queue:in"/>
      <to uri="broker:queue:out"/>
    </route>
  </camelContext>

  <bean id="activemq" class="io.saddlebag.camel.BrokerComponent">
    <property name="brokerURL" value="vm://localhost?broker.expireMessagesPeriod=30000"/>
  </bean>

  <bean id="factory" class="io.saddlebag.jms.BrokerConnectionFactory"/>
</beans>
