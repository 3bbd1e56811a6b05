package io.saddlebag.internal.console;

import io.saddlebag.admin.NewMessage;
import io.saddlebag.config.Address;
import io.saddlebag.config.BrokerSettings;
import io.saddlebag.config.Limit;
import io.saddlebag.config.SystemUsage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A made-up application that gives every page of the console something to show. */
final class Shop {
    private Shop() {}

    static void configure(BrokerSettings.Builder settings, Path directory) {
        settings.name("shop")
                .persistent(true)
                .dataDirectory(directory)
                .expireMessagesPeriod(Duration.ofSeconds(30))
                .usage(SystemUsage.builder()
                        .memoryLimit(Limit.bytes(16 << 20))
                        .storeLimit(Limit.bytes(128 << 20))
                        .tempLimit(Limit.bytes(64 << 20))
                        .build());
    }

    /** Fourteen minutes of trade, of which the last two are sampled. */
    static void trade(Rig rig, JMSContext application) {
        application.setClientID("shop-application");
        IntStream.range(0, 24).forEach(i -> rig.send("orders", "x".repeat(200_000)));
        rig.admin.createDurableSubscription("reporting", "price-history", Address.topic("prices"), "region = 'EU'");
        rig.admin.send(
                Address.queue("reports"), NewMessage.text("nightly").property("AMQ_SCHEDULED_CRON", "0 2 * * *"));
        rig.clock.advance(Duration.ofMinutes(12));
        for (int i = 0; i < 5; i++) {
            rig.admin.send(
                    Address.queue("payments"),
                    NewMessage.text("{\"order\":" + (8120 + i) + ",\"amount\":49.90,\"currency\":\"EUR\"}")
                            .correlationId("order-" + (8120 + i))
                            .property(
                                    "traceparent", "00-4bf92f3577b34da6a3ce929d0e0e473" + i + "-00f067aa0ba902b7-01"));
        }
        rig.fail("payments", 3, new SocketTimeoutException("Gateway timed out after 5000 ms"));
        rig.fail("payments", 2, new IllegalStateException("Card declined"));

        JMSConsumer payments = application.createConsumer(application.createQueue("payments"));
        Random random = new Random(7);
        AtomicInteger second = new AtomicInteger();
        rig.live(125, () -> {
            rig.admin.send(Address.queue("EXPIRE.10S.NONPERSIST"), fleeting().timeToLive(Duration.ofSeconds(10)));
            int arrivals = (int) (30 + 12 * Math.sin(second.incrementAndGet() / 9.0)) + random.nextInt(8);
            IntStream.range(0, arrivals).forEach(i -> rig.admin.send(Address.queue("payments"), fleeting()));
            IntStream.range(0, 34 + random.nextInt(4)).forEach(i -> payments.receiveNoWait());
        });
    }

    private static NewMessage fleeting() {
        return NewMessage.text("tick").persistent(false);
    }
}
