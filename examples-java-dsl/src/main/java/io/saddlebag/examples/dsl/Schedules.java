package io.saddlebag.examples.dsl;

import org.apache.camel.builder.RouteBuilder;

/** A delay, a repeat and a cron. Jobs survive a restart, and a name keeps each start from adding another copy. */
final class Schedules extends RouteBuilder {
    @Override
    public void configure() {
        from("timer:start?repeatCount=1")
                .routeId("start")
                .setBody(constant("Saddle up"))
                .to("broker:queue:reminders?scheduleName=saddle&scheduledDelay=5s")
                // A repeat counts the deliveries after the first: these come at 10, 12 and 14 s.
                .setBody(constant("Check the girth"))
                .to("broker:queue:reminders?scheduleName=girth&scheduledDelay=10s&scheduledPeriod=2s&scheduledRepeat=2")
                // Every minute. In a URI, + stands for a space.
                .setBody(constant("Water the horse"))
                .to("broker:queue:reminders?scheduleName=water&scheduledCron=*+*+*+*+*");

        from("broker:queue:reminders")
                .routeId("remind")
                .log("${date:now:HH:mm:ss} ${body}")
                .to("broker:queue:done");
    }
}
