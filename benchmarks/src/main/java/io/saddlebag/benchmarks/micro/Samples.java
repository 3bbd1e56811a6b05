package io.saddlebag.benchmarks.micro;

import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.message.PropertyMap;

/** The message that the microbenchmarks work on. */
final class Samples {
    private Samples() {}

    /** A 1 KiB order with five properties. */
    static Envelope order() {
        PropertyMap properties = PropertyMap.builder()
                .put("region", "north")
                .put("customer", "retail-4711-oslo")
                .put("quantity", 12)
                .put("price", 99.5)
                .put("urgent", false)
                .build();
        return Envelope.builder(new MessageId("ID:sample:", 1), Address.queue("orders"))
                .persistent(true)
                .timestamp(System.currentTimeMillis())
                .properties(properties)
                .body(new Body.Bytes(new Bodies().body(1)))
                .build();
    }
}
