<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
                           http://saddlebag.io/schema/broker https://saddlebag.io/schema/broker/saddlebag.xsd">

  <broker xmlns="http://saddlebag.io/schema/broker" brokerName="orders" dataDirectory="${data:data/orders}">
    <systemUsage memoryLimit="10%" storeLimit="8gb"/>
    <destinationPolicy>
      <policyMap>
        <policyEntries>
          <policyEntry queue="orders.>">
            <redeliveryPolicy maximumRedeliveries="10" useExponentialBackOff="true" maximumRedeliveryDelay="2m"/>
            <deadLetterStrategy><individualDeadLetterStrategy expiration="14d"/></deadLetterStrategy>
          </policyEntry>
        </policyEntries>
      </policyMap>
    </destinationPolicy>
  </broker>
</beans>
