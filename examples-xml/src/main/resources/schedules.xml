<?xml version="1.0" encoding="UTF-8"?>
<!-- A delay, a repeat and a cron. Jobs survive a restart, and a name keeps each start from adding another copy. -->
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://camel.apache.org/schema/spring http://camel.apache.org/schema/spring/camel-spring.xsd">

  <bean id="broker" class="io.saddlebag.camel.BrokerComponent">
    <property name="brokerURL" value="vm://schedules"/>
  </bean>

  <camelContext xmlns="http://camel.apache.org/schema/spring">
    <route id="start">
      <from uri="timer:start?repeatCount=1"/>
      <setBody><constant>Saddle up</constant></setBody>
      <to uri="broker:queue:reminders?scheduleName=saddle&amp;scheduledDelay=5s"/>

      <!-- A repeat counts the deliveries after the first: these come at 10, 12 and 14 s. -->
      <setBody><constant>Check the girth</constant></setBody>
      <to uri="broker:queue:reminders?scheduleName=girth&amp;scheduledDelay=10s&amp;scheduledPeriod=2s&amp;scheduledRepeat=2"/>

      <!-- Every minute. In a URI, + stands for a space. -->
      <setBody><constant>Water the horse</constant></setBody>
      <to uri="broker:queue:reminders?scheduleName=water&amp;scheduledCron=*+*+*+*+*"/>
    </route>
    <route id="remind">
      <from uri="broker:queue:reminders"/>
      <log message="${date:now:HH:mm:ss} ${body}"/>
      <to uri="broker:queue:done"/>
    </route>
  </camelContext>
</beans>
