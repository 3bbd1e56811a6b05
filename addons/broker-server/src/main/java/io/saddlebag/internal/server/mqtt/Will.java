package io.saddlebag.internal.server.mqtt;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.server.net.Fault;
import org.jspecify.annotations.Nullable;

/** What a client asked to have published if its connection ends without a farewell. */
record Will(Envelope message, MqttProperties properties) {
    static @Nullable Will of(MqttConnectMessage connect, MessageId id) {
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
                Publications.message(
                                id,
                                Topics.checkedName(topic),
                                connect.payload().willMessageInBytes(),
                                qos,
                                connect.variableHeader().isWillRetain(),
                                Attributes.of(properties))
                        .build(),
                properties);
    }

    long delaySeconds() {
        return Packets.number(properties, MqttProperties.WILL_DELAY_INTERVAL, 0);
    }
}
