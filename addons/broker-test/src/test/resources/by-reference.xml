<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xmlns:amq="http://activemq.apache.org/schema/core"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd
                           http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core.xsd">

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route>
      <from uri="direct-ref:a"/>
      <to uri="element:b"/>
    </route>
    <route>
      <from uri="element:b"/>
      <to uri="owned:c"/>
    </route>
    <route>
      <from uri="owned:c"/>
      <to uri="pooled:d"/>
    </route>
    <route>
      <from uri="pooled:d"/>
      <to uri="broker:out"/>
    </route>
  </camelContext>

  <bean id="direct-ref" class="io.saddlebag.camel.BrokerComponent">
    <property name="broker" ref="live"/>
  </bean>

  <bean id="element" class="io.saddlebag.camel.BrokerComponent">
    <property name="connectionFactory" ref="factory"/>
  </bean>

  <bean id="owned" class="io.saddlebag.camel.BrokerComponent">
    <property name="connectionFactory">
      <bean factory-bean="live" factory-method="connectionFactory"/>
    </property>
  </bean>

  <bean id="pooled" class="io.saddlebag.camel.BrokerComponent">
    <property name="connectionFactory">
      <bean class="org.springframework.jms.connection.CachingConnectionFactory">
        <property name="targetConnectionFactory" ref="factory"/>
      </bean>
    </property>
  </bean>

  <amq:connectionFactory id="factory" brokerURL="vm://live?create=false"/>

  <amq:broker id="live" brokerName="live" dataDirectory="target/live-data"/>
</beans>
