package io.saddlebag.internal.server.mqtt;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.server.net.Fault;
import io.saddlebag.internal.server.net.InOrder;
import io.saddlebag.internal.server.net.Payloads;
import io.saddlebag.internal.server.net.PrefetchBytes;
import io.saddlebag.internal.server.net.WireConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages on their way to the client. A message that is sent again keeps its packet id, which is how a client
 * knows a QoS 2 message that it already has. That id is on disk before the client can see it.
 */
final class Outbound {
    private static final int MAX_PACKET_ID = 65_535;

    /** The most that a PUBLISH takes beside its topic, attributes and payload. */
    private static final int PACKET_OVERHEAD_BYTES = 23;

    private record Key(String filter, String messageId) {}

    private final WireConnection connection;
    private final MqttSession session;
    private final boolean version5;
    private final long maxInFlight;
    private final long maxPacketSize;
    private final InOrder writes;
    private final PrefetchBytes inFlightBytes;

    /** The packet ids in use on this connection. A retained or a released message has no delivery. */
    private final Map<Integer, Optional<Delivery>> inFlight = new HashMap<>();

    /** The packet ids that an earlier connection left, until their messages come round again. */
    private final Map<Key, Integer> earlier = new HashMap<>();

    /** By packet id, who waits for the client's answer to a retained message. */
    private final Map<Integer, IntConsumer> retainedInFlight = new HashMap<>();

    private int lastPacketId;

    Outbound(WireConnection connection, MqttSession session, MqttProperties limits, boolean version5) {
        this.connection = connection;
        this.session = session;
        this.version5 = version5;
        maxInFlight = Math.min(
                connection.endpoint().get(MqttProtocol.IN_FLIGHT),
                Packets.number(limits, MqttProperties.RECEIVE_MAXIMUM, MAX_PACKET_ID));
        maxPacketSize = Packets.number(limits, MqttProperties.MAXIMUM_PACKET_SIZE, 256 << 20);

        writes = new InOrder(connection);
        inFlightBytes = new PrefetchBytes(connection);
    }

    /** Takes up the exchanges that an earlier connection left unfinished. */
    void resume() {
        List.copyOf(session.sent.keySet()).forEach(packetId -> {
            MqttSession.Sent sent = requireNonNull(session.sent.get(packetId));
            if (sent.released()
                    || !session.filters.containsKey(sent.filter())
                    || earlier.putIfAbsent(new Key(sent.filter(), sent.messageId()), packetId) != null) {
                abandon(packetId);
            }
        });
    }

    /** Frees the packet ids of messages that will not come again, having expired or been removed meanwhile. */
    void caughtUp(String filter) {
        earlier.entrySet().removeIf(entry -> {
            boolean gone = entry.getKey().filter().equals(filter);
            if (gone) {
                abandon(entry.getValue());
            }
            return gone;
        });
    }

    private void abandon(int packetId) {
        if (requireNonNull(session.sent.get(packetId)).qos() == 2) {
            inFlight.put(packetId, Optional.empty());
            connection.write(Packets.reply(MqttMessageType.PUBREL, packetId, Packets.SUCCESS));
        } else {
            session.sent.remove(packetId);
        }
    }

    boolean hasCredit() {
        return inFlight.size() < maxInFlight
                && inFlightBytes.hasRoom()
                && session.sent.size() < MAX_PACKET_ID
                && writes.waiting() < maxInFlight;
    }

    /** Sends a retained message for a new subscription, and tells its QoS once it need not be sent again. */
    void sendRetained(Filter filter, Envelope message, IntConsumer onSettled) {
        int packetId = send(filter, message, null);
        if (packetId == 0) {
            onSettled.accept(0);
        } else {
            retainedInFlight.put(packetId, onSettled);
        }
    }

    /** Returns its packet id, or 0 if no answer will come. Without a delivery, it is a retained message. */
    @CanIgnoreReturnValue
    int send(Filter filter, Envelope message, @Nullable Delivery delivery) {
        String topic = Topics.toTopic(message.destination()).replace('\0', '\uFFFD');
        byte[] payload = Payloads.bytes(message.body());
        Attributes attributes = version5 ? Attributes.of(message) : null;
        long size = PACKET_OVERHEAD_BYTES
                + (long) ByteBufUtil.utf8Bytes(topic)
                + payload.length
                + (attributes == null ? 0 : attributes.wireSize());
        if (size > maxPacketSize) {
            if (delivery != null) {
                connection
                        .client()
                        .reject(
                                delivery,
                                new Failure("The MQTT client takes packets of at most " + maxPacketSize + " bytes"));
            }
            return 0;
        }
        Integer reused = earlier.isEmpty()
                ? null
                : earlier.remove(new Key(filter.text(), message.id().toString()));
        int qos = reused != null
                ? requireNonNull(session.sent.get(reused)).qos()
                : Math.min(filter.qos(), Publications.qos(message));
        int packetId = reused != null ? reused : qos == 0 ? 0 : nextPacketId();
        CompletableFuture<Void> ready = CompletableFuture.completedFuture(null);
        if (qos > 0) {
            inFlight.put(packetId, Optional.ofNullable(delivery));
            if (delivery != null) {
                inFlightBytes.add(delivery);
            }
            MqttSession.Sent sent =
                    new MqttSession.Sent(filter.text(), message.id().toString(), qos, false);
            session.sent.put(packetId, sent);
            if (qos == 2 && reused == null) {
                ready = session.change(
                        connection.client(), transaction -> session.storeSent(transaction, packetId, sent));
            }
        }
        boolean duplicate = qos > 0 && (reused != null || (delivery != null && delivery.deliveryCount() > 1));
        boolean retain = delivery == null || (filter.retainAsPublished() && Publications.isRetained(message));
        MqttFixedHeader fixed =
                new MqttFixedHeader(MqttMessageType.PUBLISH, duplicate, MqttQoS.valueOf(qos), retain, 0);
        MqttProperties properties =
                attributes == null ? MqttProperties.NO_PROPERTIES : properties(attributes, filter, message);
        writes.await(ready, connection.orFail(() -> {
            connection.write(
                    new MqttPublishMessage(
                            fixed,
                            new MqttPublishVariableHeader(topic, packetId, properties),
                            Unpooled.wrappedBuffer(payload)),
                    size);
            if (qos == 0 && delivery != null) {
                connection.afterWrite(delivery::acknowledge);
            }
        }));
        return packetId;
    }

    private MqttProperties properties(Attributes attributes, Filter filter, Envelope message) {
        MqttProperties properties = attributes.toProperties();
        if (filter.identifier() != 0) {
            properties.add(
                    new MqttProperties.IntegerProperty(MqttProperties.SUBSCRIPTION_IDENTIFIER, filter.identifier()));
        }
        if (message.expiration() != 0) {
            long seconds = Math.max(0, -Math.floorDiv(connection.client().now() - message.expiration(), 1000));
            properties.add(new MqttProperties.IntegerProperty(
                    MqttProperties.PUBLICATION_EXPIRY_INTERVAL, (int) Math.min(seconds, Integer.MAX_VALUE)));
        }
        return properties;
    }

    private int nextPacketId() {
        do {
            lastPacketId = lastPacketId % MAX_PACKET_ID + 1;
        } while (session.sent.containsKey(lastPacketId));
        return lastPacketId;
    }

    /** PUBACK, PUBREC or PUBCOMP. One that fits no message in flight is left over from an earlier connection. */
    void answered(MqttMessageType answer, int packetId, byte reason) {
        MqttSession.Sent sent = session.sent.get(packetId);
        Optional<Delivery> delivery = inFlight.get(packetId);
        if (sent == null || delivery == null) {
            if (answer == MqttMessageType.PUBREC && sent == null && !Packets.isFailure(reason)) {
                connection.write(Packets.reply(MqttMessageType.PUBREL, packetId, Packets.PACKET_ID_NOT_FOUND));
            }
            return;
        }
        if ((answer == MqttMessageType.PUBACK) != (sent.qos() == 1)
                || (answer == MqttMessageType.PUBCOMP && delivery.isPresent())) {
            throw Fault.malformed(answer + " " + packetId + " does not answer a QoS " + sent.qos() + " PUBLISH");
        }
        delivery.ifPresent(inFlightBytes::remove);
        IntConsumer onSettled = retainedInFlight.remove(packetId);
        if (onSettled != null) {
            onSettled.accept(sent.qos());
        }
        if (Packets.isFailure(reason)) {
            // MQTT 5 forbids sending it again, to this client (4.4) or to another of its group (4.8.2).
            delivery.ifPresent(refused -> connection
                    .client()
                    .reject(
                            refused,
                            Failure.rejection(String.format(
                                    Locale.ROOT, "The MQTT client refused it with reason 0x%02X", reason))));
        } else if (answer == MqttMessageType.PUBREC) {
            release(packetId, sent, delivery);
            return;
        } else {
            delivery.ifPresent(Delivery::acknowledge);
        }
        inFlight.remove(packetId);
        session.sent.remove(packetId);
        if (sent.qos() == 2) {
            connection.await(
                    session.change(connection.client(), transaction -> session.storeSent(transaction, packetId, null)),
                    connection.orFail(() -> {}));
        }
    }

    private void release(int packetId, MqttSession.Sent sent, Optional<Delivery> delivery) {
        MqttSession.Sent released = new MqttSession.Sent(sent.filter(), sent.messageId(), 2, true);
        Transaction transaction = connection.client().begin();
        delivery.ifPresent(transaction::acknowledge);
        session.storeSent(transaction, packetId, released);
        session.sent.put(packetId, released);
        inFlight.put(packetId, Optional.empty());
        writes.await(
                transaction.commitAsync(),
                connection.orFail(
                        () -> connection.write(Packets.reply(MqttMessageType.PUBREL, packetId, Packets.SUCCESS))));
    }
}
