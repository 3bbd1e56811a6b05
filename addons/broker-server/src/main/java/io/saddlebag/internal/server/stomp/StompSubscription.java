package io.saddlebag.internal.server.stomp;

import io.netty.handler.codec.stomp.StompFrame;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.SelectorSyntax;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.server.net.BrowserWriter;
import io.saddlebag.internal.server.net.ConsumerWriter;
import io.saddlebag.internal.server.net.Fault;
import io.saddlebag.internal.server.net.Prefetch;
import io.saddlebag.internal.server.net.PrefetchBytes;
import io.saddlebag.internal.server.net.WireConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One SUBSCRIBE, and the messages that it has not yet acknowledged. */
final class StompSubscription implements ConsumerWriter.Sink {
    private static final String ACK_PREFIX = "ack-";
    private static final int DEFAULT_PREFETCH = 1000;

    private enum Mode {
        AUTO,
        CUMULATIVE,
        INDIVIDUAL
    }

    private final WireConnection connection;
    private final StompMessages messages;
    private final LongSupplier serials;
    private final @Nullable String id;
    private final Address destination;
    private final Mode mode;
    private final int prefetch;
    private final NavigableMap<Long, Delivery> unacknowledged = new TreeMap<>();
    private final PrefetchBytes unacknowledgedBytes;
    private @Nullable ConsumerWriter consumerWriter;
    private @Nullable BrowserWriter browse;
    private boolean closed;

    StompSubscription(WireConnection connection, StompMessages messages, LongSupplier serials, Frame frame) {
        this.connection = connection;
        this.messages = messages;
        this.serials = serials;
        unacknowledgedBytes = new PrefetchBytes(connection);
        id = frame.header("id");
        destination = messages.destination(frame);
        mode = switch (frame.headers().getOrDefault("ack", "auto")) {
            case "auto" -> Mode.AUTO;
            case "client" -> Mode.CUMULATIVE;
            case "client-individual" -> Mode.INDIVIDUAL;
            default -> throw frame.wrong("ack", "auto, client or client-individual");
        };
        int usual = Prefetch.byPolicy(
                connection.broker().settings(), destination, durableName(frame) != null, DEFAULT_PREFETCH);
        prefetch = (int) Math.max(1, frame.number("activemq.prefetchSize", usual, 0, Integer.MAX_VALUE));
    }

    static @Nullable String durableName(Frame frame) {
        // ActiveMQ first shipped the second spelling, and clients still send it.
        return frame.headers().getOrDefault("activemq.subscriptionName", frame.header("activemq.subcriptionName"));
    }

    void start(Frame frame) {
        String selector = SelectorSyntax.convertingText(frame.header("selector"));
        if (frame.flag("browser")) {
            Client.Browser waiting = connection.client().browse(destination, selector);
            browse = new BrowserWriter(
                    connection,
                    waiting,
                    () -> true,
                    next -> connection.write(
                            messages.write(next.message(), next.deliveryCount(), id),
                            next.message().size()),
                    this::endBrowsing);
            browse.resume();
            return;
        }
        ConsumerOptions.Builder options = ConsumerOptions.from(destination)
                .selector(selector)
                .noLocal(frame.flag("activemq.noLocal"))
                .exclusive(frame.flag("activemq.exclusive"))
                .retroactive(frame.flag("activemq.retroactive"))
                .priority((int) frame.number("activemq.priority", 0, Byte.MIN_VALUE, Byte.MAX_VALUE))
                .prefetchSize(prefetch);
        String durableName = durableName(frame);
        if (durableName != null) {
            if (connection.client().clientId() == null || !destination.isTopic()) {
                throw Fault.malformed("A durable subscription needs a topic, and a client-id header on CONNECT");
            }
            options.subscription(durableName, true, false).keepBacklog(true);
        }
        consumerWriter = connection.consume(options.build(), this);
    }

    private void endBrowsing() {
        StompFrame end = messages.write(
                Envelope.builder(MessageId.of("0"), destination)
                        .persistent(false)
                        .build(),
                1,
                id);
        StompMessages.put(end, "browser", "end");
        connection.write(end);
    }

    @Override
    public boolean hasCredit() {
        return unacknowledged.size() < prefetch && unacknowledgedBytes.hasRoom();
    }

    @Override
    public void deliver(Delivery delivery) {
        StompFrame frame = messages.write(delivery.message(), delivery.deliveryCount(), id);
        if (mode != Mode.AUTO) {
            long serial = serials.getAsLong();
            unacknowledged.put(serial, delivery);
            unacknowledgedBytes.add(delivery);
            StompMessages.put(frame, "ack", ACK_PREFIX + serial);
        }
        connection.write(frame, delivery.size());
        if (mode == Mode.AUTO) {
            connection.afterWrite(delivery::acknowledge);
        }
    }

    /** Takes what an ACK or NACK covers, given an {@code ack} header or a message id. Empty if it is not here. */
    Map<Long, Delivery> take(String reference) {
        Long serial = find(reference);
        if (serial == null) {
            return Map.of();
        }
        Map<Long, Delivery> covered = unacknowledged.subMap(mode == Mode.CUMULATIVE ? 0 : serial, true, serial, true);
        Map<Long, Delivery> taken = new LinkedHashMap<>(covered);
        covered.clear();
        taken.values().forEach(unacknowledgedBytes::remove);
        if (consumerWriter != null) {
            consumerWriter.resume();
        }
        return taken;
    }

    private @Nullable Long find(String reference) {
        if (reference.startsWith(ACK_PREFIX)) {
            try {
                long serial = Long.parseLong(reference, ACK_PREFIX.length(), reference.length(), 10);
                return unacknowledged.containsKey(serial) ? serial : null;
            } catch (NumberFormatException e) {
                // Then it is a message id.
            }
        }
        for (Map.Entry<Long, Delivery> entry : unacknowledged.entrySet()) {
            if (entry.getValue().messageId().toString().equals(reference)) {
                return entry.getKey();
            }
        }
        return null;
    }

    /** Undoes {@link #take}, for a transaction that was aborted. */
    void putBack(Map<Long, Delivery> taken) {
        if (closed) {
            connection.client().release(List.copyOf(taken.values()), true);
        } else {
            unacknowledged.putAll(taken);
            taken.values().forEach(unacknowledgedBytes::add);
        }
    }

    boolean isTo(Address address) {
        return destination.equals(address);
    }

    void close() {
        closed = true;
        putBack(unacknowledged);
        unacknowledged.clear();
        if (consumerWriter != null) {
            consumerWriter.close();
        }
        if (browse != null) {
            browse.close();
        }
    }
}
