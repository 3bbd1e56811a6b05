package io.saddlebag.internal.server.amqp;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import org.apache.qpid.proton.amqp.messaging.Terminus;
import org.jspecify.annotations.Nullable;

/** A temporary destination that a link asked for, and that ends with the link. */
final class DynamicNode {
    private final Client client;
    private final Address address;
    private @Nullable BrokerException refusal;

    /** Creates the destination, and names it in the terminus. */
    DynamicNode(Client client, Terminus terminus) {
        this.client = client;
        Address.Kind wanted = JmsMapping.kindOf(terminus.getCapabilities());
        address = client.createTemporary(
                wanted == Address.Kind.TOPIC || wanted == Address.Kind.TEMP_TOPIC
                        ? Address.Kind.TEMP_TOPIC
                        : Address.Kind.TEMP_QUEUE);
        terminus.setAddress(JmsMapping.toText(address));
    }

    /** One that still has consumers lasts until the connection ends. */
    void delete() {
        try {
            client.deleteTemporary(address);
        } catch (BrokerException e) {
            refusal = e;
        }
    }

    void checkDeleted() {
        if (refusal != null) {
            throw refusal;
        }
    }
}
