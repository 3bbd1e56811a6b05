<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
                           http://activemq.apache.org/schema/core http://activemq.apache.org/schema/core/activemq-core.xsd
                           http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <bean class="org.springframework.beans.factory.config.PropertyPlaceholderConfigurer"/>

  <broker xmlns="http://activemq.apache.org/schema/core" brokerName="shop" dataDirectory="${activemq.data}">
    <persistenceAdapter>
      <kahaDB directory="${activemq.data}/journal" indexCacheSize="100"/>
    </persistenceAdapter>
    <transportConnectors>
      <transportConnector name="stomp" uri="stomp://127.0.0.1:0?transport.ioBufferSize=8192"/>
    </transportConnectors>
  </broker>

  <bean id="activemq" class="io.saddlebag.camel.BrokerComponent"/>

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route>
      <from uri="activemq:queue:orders"/>
      <transform><simple>invoice for ${body}</simple></transform>
      <to uri="activemq:queue:invoices"/>
    </route>
  </camelContext>

  <import resource="jetty.xml"/>
</beans>
