package io.saddlebag.internal.server;

import io.saddlebag.internal.server.amqp.AmqpProtocol;
import io.saddlebag.internal.server.mqtt.MqttProtocol;
import io.saddlebag.internal.server.net.Protocol;
import io.saddlebag.internal.server.openwire.OpenWireProtocol;
import io.saddlebag.internal.server.stomp.StompProtocol;
import java.util.List;

/** The protocols that a connector can speak. */
final class Protocols {
    private Protocols() {}

    /** New instances, which hold nothing until started. */
    static List<Protocol> all() {
        return List.of(new StompProtocol(), new MqttProtocol(), new OpenWireProtocol(), new AmqpProtocol());
    }
}
