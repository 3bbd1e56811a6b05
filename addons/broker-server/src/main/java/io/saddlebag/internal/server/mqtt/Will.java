package io.saddlebag.internal.server.mqtt;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.saddlebag.config.Address;
import io.saddlebag.config.SecuritySettings;
import io.saddlebag.internal.client.Rights;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.server.net.Fault;
import io.saddlebag.internal.server.net.Payloads;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a client asked to have published if its connection ends without a DISCONNECT.
 *
 * @param user with whose rights it is published
 * @param login the rights of its connection; null if they must be looked up, after a restart
 * @param expirySeconds counted from its publication; negative for never
 */
record Will(
        String clientId,
        Envelope message,
        long delaySeconds,
        long expirySeconds,
        @Nullable String user,
        @Nullable Rights login) {
    static @Nullable Will of(MqttConnectMessage connect, String clientId, Rights login, MessageId id) {
        if (!connect.variableHeader().isWillFlag()) {
            return null;
        }
        int qos = connect.variableHeader().willQos();
        String topic = connect.payload().willTopic();
        if (qos > 2 || topic == null) {
            throw Fault.malformed("The will needs a topic, and a QoS from 0 to 2");
        }
        MqttProperties properties = connect.payload().willProperties();
        return new Will(
                clientId,
                Publications.message(
                                id,
                                Topics.checkedName(topic),
                                connect.payload().willMessageInBytes(),
                                qos,
                                connect.variableHeader().isWillRetain(),
                                Attributes.of(properties, login.user()))
                        .build(),
                Packets.number(properties, MqttProperties.WILL_DELAY_INTERVAL, 0),
                Publications.expirySeconds(properties),
                login.user(),
                login);
    }

    /** Its message's id, as a client's next will may be stored before its last is published. */
    String recordName() {
        return message.id().toString();
    }

    byte[] encode() {
        return Records.write(out -> {
            Records.writeText(out, clientId);
            Records.writeText(out, message.destination().name());
            Records.writeBytes(out, Payloads.bytes(message.body()));
            out.writeByte(Publications.qos(message));
            out.writeBoolean(Publications.isRetained(message));
            Records.writeBytes(out, Attributes.of(message).encode());
            out.writeLong(delaySeconds);
            out.writeLong(expirySeconds);
            Records.writeLastText(out, user);
            if (user != null && login != null) {
                for (String group : login.groups()) {
                    Records.writeText(out, group);
                }
            }
        });
    }

    /** JAAS tells a user's groups only at a login, so there the stored ones count. */
    static Will decode(String recordName, byte[] record, SecuritySettings security) {
        return Records.read(record, in -> {
            String clientId = Records.readText(in);
            Envelope message = Publications.message(
                            MessageId.of(recordName),
                            Address.topic(Records.readText(in)),
                            Records.readBytes(in),
                            in.readByte(),
                            in.readBoolean(),
                            Attributes.decode(Records.readBytes(in)))
                    .build();
            long delaySeconds = in.readLong();
            long expirySeconds = in.readLong();
            String user = Records.readLastText(in);
            Set<String> groups = new HashSet<>();
            while (in.available() > 0) {
                groups.add(Records.readText(in));
            }
            Rights login = security.jaas().isPresent() ? Rights.of(security, user, groups) : null;
            return new Will(clientId, message, delaySeconds, expirySeconds, user, login);
        });
    }
}
