package io.saddlebag.internal.replicas.remote;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.OrderedCommit;
import io.saddlebag.internal.client.PendingCommit;
import io.saddlebag.internal.client.Serial;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.replicas.link.Content;
import io.saddlebag.internal.replicas.link.Conversation;
import io.saddlebag.internal.store.codec.Decoder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A standby's transaction. Its acknowledgements travel with the commit, and so do a route's usual sends, which makes one
 * round trip for each message. If the owner refuses such a send, the commit fails and the received message comes again.
 * Sends for a redelivered message wait for their answers, so the route then sees the refusal where it sends.
 */
final class RemoteTransaction implements Transaction {
    /** Past this, a transaction's sends wait for their answers, and so for room. */
    private static final long UNANSWERED_BYTES = 64 << 10;

    private final RemoteClient client;
    private final long handle;
    private final List<RemoteDelivery> deliveries = new ArrayList<>(1);
    private long unansweredBytes;

    /** The handles of the transactions that it has absorbed. */
    private final List<Long> absorbed = new ArrayList<>(0);

    private boolean hasState;

    /** Of all that it has sent and received. */
    private long bytes;

    /** Whether the owner has heard of it. */
    private boolean begun;

    private boolean ended;

    RemoteTransaction(RemoteClient client, long handle) {
        this.client = client;
        this.handle = handle;
    }

    @Override
    public void send(ClientProducer producer, Envelope message) {
        RemoteProducer sender = own(producer);
        Content send = sendOf(sender, message);
        if (mayGoUnanswered(sender, message)) {
            unansweredBytes += message.size();
            client.conversation().tellWithNext(ClientCalls.SEND_UNANSWERED, send);
        } else {
            sender.noteAccepting(message.destination(), false);
            sender.awaitSend(client.conversation().call(ClientCalls.SEND_IN_TRANSACTION, send));
            sender.noteAccepting(message.destination(), true);
        }
    }

    /** A temporary destination may go at any time, and a sender may well expect that. */
    private boolean mayGoUnanswered(RemoteProducer sender, Envelope message) {
        return sender.isAccepting(message.destination())
                && !message.destination().isTemporary()
                && unansweredBytes + message.size() <= Math.min(UNANSWERED_BYTES, client.maxMessageSize())
                && client.hasFirstDeliveryInHand();
    }

    @Override
    public CompletableFuture<Void> sendAsync(ClientProducer producer, Envelope message) {
        try {
            return client.outcome(
                    client.conversation().call(ClientCalls.SEND_IN_TRANSACTION, sendOf(own(producer), message)));
        } catch (BrokerException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private Content sendOf(RemoteProducer sender, Envelope message) {
        checkActive();
        begun = true;
        bytes += message.size();
        return out -> {
            out.number(handle);
            sender.write(message, out);
        };
    }

    private RemoteProducer own(ClientProducer producer) {
        if (producer instanceof RemoteProducer remote && remote.belongsTo(client)) {
            return remote;
        }
        throw Answers.closed("producer");
    }

    @Override
    public void acknowledge(Delivery delivery) {
        checkActive();
        deliveries.add(RemoteDelivery.of(delivery));
        bytes += delivery.size();
    }

    @Override
    public void putState(String space, String name, byte @Nullable [] value) {
        checkActive();
        begun = true;
        hasState = true;
        client.ask(ClientCalls.PUT_STATE, out -> {
            out.number(handle);
            out.text(space);
            out.text(name);
            ClientCodec.writeOptional(value, ClientCodec::writeBytes, out);
        });
    }

    @Override
    public void commit() {
        Conversation.await(submit(null));
    }

    @Override
    public CompletableFuture<Void> commitAsync() {
        return client.outcome(submit(null));
    }

    @Override
    public PendingCommit commitAfter(@Nullable PendingCommit earlier) {
        return OrderedCommit.of(this, earlier, client.conversation()::runAside);
    }

    @Override
    public boolean mayCombine() {
        return !hasState && bytes < OrderedCommit.COMBINED_BYTES;
    }

    /** The owner hears of it with the commit. */
    @Override
    public boolean absorb(Transaction other) {
        RemoteTransaction later = (RemoteTransaction) other;
        if (ended || later.ended) {
            return false;
        }
        later.ended = true;
        absorbed.add(later.handle);
        absorbed.addAll(later.absorbed);
        deliveries.addAll(later.deliveries);
        bytes += later.bytes;
        return true;
    }

    @Override
    public CompletableFuture<Void> commitOnce(Serial serial) {
        return client.outcome(submit(serial));
    }

    private CompletableFuture<Decoder> submit(@Nullable Serial serial) {
        return end(() -> client.consume(
                ClientCalls.COMMIT,
                out -> {
                    ClientCodec.writeOptional(serial, ClientCodec::writeSerial, out);
                    ClientCodec.writeList(absorbed, (later, to) -> to.number(later), out);
                    out.number(handle);
                },
                deliveries));
    }

    @Override
    public void prepare(TransactionId id, @Nullable String decider) {
        Conversation.await(end(() -> client.conversation().call(ClientCalls.PREPARE, out -> {
            out.text(id.toString());
            ClientCodec.writeOptionalText(decider, out);
            out.number(handle);
            client.writeNumbers(deliveries, out);
        })));
        deliveries.forEach(delivery -> delivery.prepared(id));
    }

    private CompletableFuture<Decoder> end(Supplier<CompletableFuture<Decoder>> call) {
        if (ended) {
            return CompletableFuture.failedFuture(endedError());
        }
        ended = true;
        deliveries.removeIf(delivery -> !delivery.joinCommit());
        return call.get().whenComplete((answer, failure) -> {
            if (failure != null) {
                deliveries.forEach(RemoteDelivery::wentBack);
            }
        });
    }

    @Override
    public void discard() {
        if (!ended && (begun || !absorbed.isEmpty())) {
            absorbed.forEach(
                    later -> client.conversation().tellWithNext(ClientCalls.DISCARD, out -> out.number(later)));
            client.conversation().tell(ClientCalls.DISCARD, out -> out.number(handle));
        }
        ended = true;
    }

    @Override
    public void discardAndRelease() {
        discard();
        client.release(List.copyOf(deliveries), true);
    }

    private void checkActive() {
        client.checkOpen();
        if (ended) {
            throw endedError();
        }
    }

    private static BrokerException endedError() {
        return new BrokerException(Reason.UNAVAILABLE, "The transaction has ended");
    }
}
