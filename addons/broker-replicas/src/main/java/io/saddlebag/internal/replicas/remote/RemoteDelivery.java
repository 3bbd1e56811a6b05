package io.saddlebag.internal.replicas.remote;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.message.MessageId;
import io.saddlebag.internal.store.codec.Decoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A message that the owner has given to a standby's consumer. */
final class RemoteDelivery implements Delivery {
    private final RemoteConsumer consumer;
    private final long number;
    private final Envelope message;
    private final int deliveryCount;
    private final boolean firstOfGroup;
    private final AtomicReference<Fate> fate = new AtomicReference<>(Fate.UNSETTLED);

    private volatile @Nullable TransactionId preparedIn;

    private enum Fate {
        UNSETTLED,
        CONSUMED,
        GIVEN_UP
    }

    RemoteDelivery(RemoteConsumer consumer, Decoder in) {
        this.consumer = consumer;
        this.number = in.number();
        this.message = ClientCodec.readMessage(in);
        this.deliveryCount = in.int32();
        this.firstOfGroup = ClientCodec.readFlag(in);
    }

    static RemoteDelivery of(Delivery delivery) {
        if (delivery instanceof RemoteDelivery remote) {
            return remote;
        }
        throw new IllegalArgumentException("The delivery did not come over a link");
    }

    /** Returns those whose first settlement this is. */
    static List<RemoteDelivery> settle(List<Delivery> deliveries, boolean consumed) {
        List<RemoteDelivery> settled = new ArrayList<>(deliveries.size());
        for (Delivery delivery : deliveries) {
            if (of(delivery).fate.compareAndSet(Fate.UNSETTLED, consumed ? Fate.CONSUMED : Fate.GIVEN_UP)) {
                settled.add(of(delivery));
            }
        }
        return settled;
    }

    /** Returns whether a commit must name it: to consume it, or to fail because it has gone back. */
    boolean joinCommit() {
        return fate.compareAndExchange(Fate.UNSETTLED, Fate.CONSUMED) != Fate.CONSUMED;
    }

    void prepared(TransactionId id) {
        preparedIn = id;
    }

    @Override
    public boolean keepOnRollback() {
        TransactionId id = preparedIn;
        try {
            return id != null
                    && ClientCodec.readFlag(consumer.client().ask(ClientCalls.KEEP_ON_ROLLBACK, out -> {
                        out.text(id.toString());
                        out.number(number);
                    }))
                    && fate.compareAndSet(Fate.CONSUMED, Fate.UNSETTLED);
        } catch (BrokerException | IllegalStateException e) {
            return false; // The link is lost, or the owner's release does not know the call.
        }
    }

    void wentBack() {
        fate.set(Fate.GIVEN_UP);
        consumer.returnUnasked();
    }

    boolean isUnsettled() {
        return fate.get() == Fate.UNSETTLED;
    }

    RemoteConsumer consumer() {
        return consumer;
    }

    long number() {
        return number;
    }

    @Override
    public Envelope message() {
        return message;
    }

    @Override
    public MessageId messageId() {
        return message.id();
    }

    @Override
    public long size() {
        return message.size();
    }

    /** A standby has no store to read it from again. */
    @Override
    public void unload() {}

    @Override
    public int deliveryCount() {
        return deliveryCount;
    }

    @Override
    public boolean firstOfGroup() {
        return firstOfGroup;
    }

    @Override
    public void acknowledge() {
        if (fate.compareAndSet(Fate.UNSETTLED, Fate.CONSUMED)) {
            RemoteClient client = consumer.client();
            client.conversation()
                    .tellSoon(ClientCalls.ACKNOWLEDGE_LAZILY, out -> client.writeNumbers(List.of(this), out));
        }
    }
}
