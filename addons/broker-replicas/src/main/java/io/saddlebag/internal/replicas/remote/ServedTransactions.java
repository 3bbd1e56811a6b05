package io.saddlebag.internal.replicas.remote;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Serial;
import io.saddlebag.internal.client.Transaction;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.replicas.link.LinkCaller;
import io.saddlebag.internal.store.codec.Decoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The open transactions of one served connection. The first call that names one begins it. Used in turn. */
final class ServedTransactions {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final Client client;
    private final LinkCaller caller;
    private final ServedDeliveries deliveries;
    private final ServedProducers producers;
    private final UnansweredSends sends;
    private final Map<Long, Begun> byHandle = new HashMap<>();

    private static final class Begun {
        final Transaction transaction;

        /** The sends that the standby did not wait for. The transaction can only commit with all of them. */
        CompletableFuture<Void> unanswered = DONE;

        Begun(Transaction transaction) {
            this.transaction = transaction;
        }
    }

    ServedTransactions(
            Client client,
            LinkCaller caller,
            ServedDeliveries deliveries,
            ServedProducers producers,
            UnansweredSends sends) {
        this.client = client;
        this.caller = caller;
        this.deliveries = deliveries;
        this.producers = producers;
        this.sends = sends;
    }

    CompletableFuture<Void> send(Decoder in) {
        Begun begun = begun(in.number());
        return sendInOrder(begun, in);
    }

    void sendUnanswered(Decoder in) {
        Begun begun = begun(in.number());
        begun.unanswered = sendInOrder(begun, in);
    }

    /** It waits for an earlier one that is held, as its sender would have. */
    private CompletableFuture<Void> sendInOrder(Begun begun, Decoder in) {
        try {
            ClientProducer producer = producers.get(in.number());
            Envelope message = ClientCodec.readMessage(in);
            return sends.admit(
                    message, () -> after(begun.unanswered, () -> begun.transaction.sendAsync(producer, message)));
        } catch (RuntimeException | Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    void putState(Decoder in) {
        begun(in.number())
                .transaction
                .putState(in.text(), in.text(), ClientCodec.readOptional(ClientCodec::readBytes, in));
    }

    CompletableFuture<Void> commit(Decoder in) {
        Serial serial = ClientCodec.readOptional(ClientCodec::readSerial, in);
        List<Long> absorbed = ClientCodec.readList(Decoder::number, in);
        return end(
                in,
                absorbed,
                (transaction, numbers) -> serial == null ? transaction.commitAsync() : transaction.commitOnce(serial));
    }

    CompletableFuture<Void> prepare(Decoder in) {
        TransactionId id = TransactionId.parse(in.text());
        String decider = ClientCodec.readOptionalText(in);
        return end(
                in,
                List.of(),
                (transaction, numbers) -> CompletableFuture.runAsync(
                                () -> transaction.prepare(id, decider), caller.aside())
                        .thenRun(() -> deliveries.prepared(id, numbers)));
    }

    void discard(long handle) {
        Begun begun = byHandle.remove(handle);
        if (begun != null) {
            begun.transaction.discard();
        }
    }

    private CompletableFuture<Void> end(
            Decoder in, List<Long> absorbed, BiFunction<Transaction, List<Long>, CompletableFuture<Void>> ending) {
        long handle = in.number();
        List<Long> numbers = ClientCodec.readList(Decoder::number, in);
        List<Begun> parts = new ArrayList<>(1 + absorbed.size());
        parts.add(take(handle));
        absorbed.forEach(later -> parts.add(take(later)));
        Begun first = parts.get(0);
        // Any part may be what fails a combined commit, so the deliveries are all absorbed, and none spends a retry.
        boolean alone = absorbed.isEmpty();
        Transaction whole = alone ? first.transaction : client.begin();
        CompletableFuture<Void> sent = alone
                ? first.unanswered
                : CompletableFuture.allOf(
                        parts.stream().map(part -> part.unanswered).toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Void> ended = after(sent, () -> {
            List<Delivery> received = deliveries.find(numbers);
            if (received.size() < numbers.size()) {
                throw new BrokerException(
                        Reason.UNAVAILABLE,
                        "The transaction was rolled back: a message that it received has gone back to its queue");
            }
            received.forEach(first.transaction::acknowledge);
            if (!alone && !parts.stream().allMatch(part -> whole.absorb(part.transaction))) {
                throw new BrokerException(
                        Reason.UNAVAILABLE,
                        "The transactions were rolled back: the owner could not commit them together");
            }
            return ending.apply(whole, numbers);
        });
        // The standby has let go of the deliveries, so those that a refusal or a repeat left unsettled go back.
        return ended.whenCompleteAsync(
                (done, failure) -> {
                    whole.discard();
                    parts.forEach(part -> part.transaction.discard());
                    client.release(deliveries.remove(numbers), true);
                },
                caller.inTurn());
    }

    private CompletableFuture<Void> after(CompletableFuture<Void> earlier, Supplier<CompletableFuture<Void>> next) {
        return earlier.isDone()
                ? earlier.thenCompose(sent -> next.get())
                : earlier.thenComposeAsync(sent -> next.get(), caller.inTurn());
    }

    private Begun take(long handle) {
        Begun begun = byHandle.remove(handle);
        return begun != null ? begun : new Begun(client.begin());
    }

    private Begun begun(long handle) {
        return byHandle.computeIfAbsent(handle, unused -> new Begun(client.begin()));
    }
}
