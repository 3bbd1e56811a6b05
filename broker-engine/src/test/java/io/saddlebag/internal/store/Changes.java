package io.saddlebag.internal.store;

import io.saddlebag.config.Address;
import io.saddlebag.internal.message.Body;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Short ways to make changes. A message's body and summary follow from its key, so any reader can check them. */
public final class Changes {
    private Changes() {}

    public static Holder queue(long id, String name) {
        return new Holder(id, Address.queue(name), Map.of());
    }

    public static Change declare(Holder holder) {
        return new Change.Declare(holder);
    }

    public static Change add(long key, Holder... holders) {
        return add(key, 100, holders);
    }

    public static Change add(long key, int size, Holder... holders) {
        Envelope message = Envelope.builder(new MessageId("ID:test:", key), holders[0].destination())
                .body(new Body.Bytes(body(key, size)))
                .build();
        return new Change.Add(key, message, summary(key), List.of(holders));
    }

    public static Change remove(Holder holder, long key) {
        return new Change.Remove(holder, key);
    }

    /** A null value deletes. */
    public static Change put(String space, String name, String value) {
        return new Change.Put(space, name, value == null ? null : value.getBytes(StandardCharsets.UTF_8));
    }

    public static Summary summary(long key) {
        return new Summary((int) (key % 10), key % 3 == 0, 1_700_000_000_000L + key, key % 2 * key, key % 5, -key % 7);
    }

    public static byte[] body(long key, int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(key).nextBytes(bytes);
        return bytes;
    }

    /** The message's body, or null if there is no message. */
    public static byte[] bodyOf(Envelope message) {
        return message == null ? null : ((Body.Bytes) message.body()).bytes();
    }
}
