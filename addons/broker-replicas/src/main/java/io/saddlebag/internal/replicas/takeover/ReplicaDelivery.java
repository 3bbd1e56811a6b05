package io.saddlebag.internal.replicas.takeover;

import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import java.util.ArrayList;
import java.util.List;

/** A delivery, and the connection that has it. With that connection's loss it is back in its queue. */
record ReplicaDelivery(OwnerConnection from, Delivery given) implements Delivery {
    static ReplicaDelivery of(Delivery delivery) {
        if (delivery instanceof ReplicaDelivery ours) {
            return ours;
        }
        throw new IllegalArgumentException("The delivery did not come from a replica");
    }

    /** Those of the deliveries that this connection can still settle, as its owner knows them. */
    static List<Delivery> heldFor(OwnerConnection connection, List<? extends Delivery> deliveries) {
        List<Delivery> held = new ArrayList<>(deliveries.size());
        for (Delivery delivery : deliveries) {
            ReplicaDelivery ours = of(delivery);
            if (!ours.from.isLost() && ours.from.owner.equals(connection.owner)) {
                held.add(ours.given);
            }
        }
        return held;
    }

    @Override
    public Envelope message() {
        return given.message();
    }

    @Override
    public MessageId messageId() {
        return given.messageId();
    }

    @Override
    public boolean isExpired(long now) {
        return given.isExpired(now);
    }

    @Override
    public long size() {
        return given.size();
    }

    @Override
    public void unload() {
        given.unload();
    }

    @Override
    public int deliveryCount() {
        return given.deliveryCount();
    }

    @Override
    public boolean firstOfGroup() {
        return given.firstOfGroup();
    }

    @Override
    public boolean keepOnRollback() {
        return !from.isLost() && given.keepOnRollback();
    }

    @Override
    public void acknowledge() {
        from.unlessLost(given::acknowledge);
    }
}
