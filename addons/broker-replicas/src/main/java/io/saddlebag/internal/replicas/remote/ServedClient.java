package io.saddlebag.internal.replicas.remote;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.admin.BrokerException.Reason;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.TransactionId;
import io.saddlebag.internal.replicas.link.Content;
import io.saddlebag.internal.replicas.link.LinkCaller;
import io.saddlebag.internal.store.codec.Decoder;
import io.saddlebag.internal.store.codec.EnvelopeCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Applies a standby's calls to one of the owner's connections. It is used in its conversation's turn. */
final class ServedClient {
    private static final int BROWSED_AT_ONCE = 64;
    private static final int BROWSED_BYTES_AT_ONCE = 256 << 10;

    private final Client client;
    private final LinkCaller caller;
    private final ServedDeliveries deliveries;
    private final Map<String, ServedClient> bySession;
    private final ServedConsumers consumers;
    private final ServedProducers producers;
    private final ServedTransactions transactions;

    /** Browsers too. */
    private final Map<Long, Client.Reservation> reservations = new HashMap<>();

    private @Nullable String session;

    ServedClient(
            Client client,
            LinkCaller caller,
            ServedDeliveries deliveries,
            UnansweredSends sends,
            Map<String, ServedClient> bySession) {
        this.client = client;
        this.caller = caller;
        this.deliveries = deliveries;
        this.bySession = bySession;
        this.consumers = new ServedConsumers(client, caller, deliveries);
        this.producers = new ServedProducers(client, caller, sends);
        this.transactions = new ServedTransactions(client, caller, deliveries, producers, sends);
    }

    CompletableFuture<Content> answer(int operation, Decoder in) {
        return switch (operation) {
            case ClientCalls.SEND -> producers.send(in);
            case ClientCalls.SEND_IF_ROOM -> producers.sendIfRoom(in);
            case ClientCalls.CREATE_CONSUMER -> Answers.of(consumers.create(in));
            case ClientCalls.POLL -> Answers.of(consumers.poll(in));
            case ClientCalls.COUNT -> Answers.of(consumers.count(in.number()));
            case ClientCalls.ACKNOWLEDGE -> thenDeliver(readRequest(in), acknowledge(readNumbers(in)));
            case ClientCalls.SEND_IN_TRANSACTION -> Answers.after(transactions.send(in));
            case ClientCalls.COMMIT -> thenDeliver(readRequest(in), transactions.commit(in));
            case ClientCalls.PREPARE -> Answers.after(transactions.prepare(in));
            case ClientCalls.NEW_TRANSACTION_ID ->
                text(client.prepared().newId().toString());
            case ClientCalls.IN_DOUBT ->
                Answers.of(out -> ClientCodec.writeList(client.prepared().inDoubt(), ClientCodec::writeInDoubt, out));
            case ClientCalls.WAS_STORED -> decided(client.prepared().wasStored(ClientCodec.readSerial(in)));
            case ClientCalls.COMMIT_PREPARED -> decided(client.prepared().commit(readDecided(in)));
            case ClientCalls.ROLL_BACK_PREPARED ->
                decided(client.prepared().rollback(readDecided(in), ClientCodec.readFailure(in)));
            case ClientCalls.DEAD_LETTER_PREPARED -> decided(client.prepared().deadLetter(readDecided(in), in.text()));
            case ClientCalls.KEEP_ON_ROLLBACK ->
                decided(CompletableFuture.completedFuture(
                        deliveries.keepOnRollback(TransactionId.parse(in.text()), in.number())));
            case ClientCalls.CREATE_TEMPORARY ->
                text(client.createTemporary(Address.Kind.valueOf(in.text())).name());
            case ClientCalls.STATE -> Answers.of(state(client.state(in.text())));
            case ClientCalls.BROWSE_ON -> Answers.of(browseOn(in.number()));
            default -> {
                perform(operation, in);
                yield Answers.DONE;
            }
        };
    }

    private TransactionId readDecided(Decoder in) {
        TransactionId id = TransactionId.parse(in.text());
        deliveries.decided(id);
        return id;
    }

    /** The calls that are done when they return, and have nothing to tell. */
    private void perform(int operation, Decoder in) {
        switch (operation) {
            case ClientCalls.CREATE_PRODUCER -> producers.create(in);
            case ClientCalls.FAIL_HELD_SENDS -> producers.failHeldSends(in.number());
            case ClientCalls.CLOSE_PRODUCER -> producers.close(in.number());
            case ClientCalls.WITHDRAW -> consumers.withdraw(MessageRequest.read(in));
            case ClientCalls.SKIP_TURN -> consumers.skipTurn(in.number());
            case ClientCalls.CLOSE_CONSUMER -> consumers.close(in.number());
            case ClientCalls.ACKNOWLEDGE_LAZILY -> take(in).forEach(Delivery::acknowledge);
            case ClientCalls.RETRY -> client.retry(take(in), ClientCodec.readFailure(in));
            case ClientCalls.REJECT -> take(in).forEach(one -> client.reject(one, ClientCodec.readFailure(in)));
            case ClientCalls.RELEASE -> client.release(take(in), ClientCodec.readFlag(in));
            case ClientCalls.SEND_UNANSWERED -> transactions.sendUnanswered(in);
            case ClientCalls.PUT_STATE -> transactions.putState(in);
            case ClientCalls.DISCARD -> transactions.discard(in.number());
            case ClientCalls.SET_CLIENT_ID -> client.setClientId(in.text());
            case ClientCalls.JOIN_SESSION -> join(in.text(), ClientCodec.readFlag(in));
            case ClientCalls.END_SESSION -> client.endSession();
            case ClientCalls.CREATE_NAMED_TEMPORARY -> client.createTemporary(EnvelopeCodec.readAddress(in));
            case ClientCalls.DELETE_TEMPORARY -> client.deleteTemporary(EnvelopeCodec.readAddress(in));
            case ClientCalls.UNSUBSCRIBE -> client.unsubscribe(in.text());
            case ClientCalls.CHECK_MAY_READ -> client.checkMayRead(EnvelopeCodec.readAddress(in));
            case ClientCalls.RESERVE -> reservations.put(in.number(), client.reserve(in.text(), in.number()));
            case ClientCalls.BROWSE ->
                reservations.put(
                        in.number(), client.browse(EnvelopeCodec.readAddress(in), ClientCodec.readOptionalText(in)));
            case ClientCalls.END_RESERVATION -> endReservation(in.number());
            case ClientCalls.CLOSE -> {
                client.close();
                deliveries.forgetAllOf(client);
            }
            default ->
                throw new IllegalStateException("The owner's release does not know the call numbered " + operation);
        }
    }

    /** Unless the standby closed the connection first or the owner stops, its deliveries are lost with the link. */
    void end() {
        if (session != null) {
            bySession.remove(session, this);
        }
        try {
            if (!caller.isOwnerStopping()) {
                consumers.abandon();
            }
        } finally {
            client.close();
        }
    }

    /** A standby may link again before the owner has noticed the loss, and being shut out would count an attempt. */
    private void join(String id, boolean resumed) {
        if (session == null) {
            session = client.rights().user() + "/" + id;
            ServedClient earlier = bySession.put(session, this);
            if (earlier != null) {
                earlier.consumers.abandon();
            }
        }
        client.joinSession(id, resumed);
    }

    private CompletableFuture<Void> acknowledge(List<Long> numbers) {
        List<Delivery> found = deliveries.remove(numbers);
        if (found.size() < numbers.size()) {
            client.release(found, true);
            throw new BrokerException(Reason.UNAVAILABLE, "A message has gone back to its queue unacknowledged");
        }
        return client.acknowledgeAsync(found);
    }

    /** The next message is taken only once the last is settled, as it would be by a consumer in this JVM. */
    private CompletableFuture<Content> thenDeliver(@Nullable MessageRequest next, CompletableFuture<Void> settled) {
        return Answers.after(
                next == null
                        ? settled
                        : settled.thenRunAsync(() -> consumers.deliverWithAnswer(next), caller.inTurn()));
    }

    private Content browseOn(long handle) {
        List<Client.Browsed> page = new ArrayList<>();
        if (reservations.get(handle) instanceof Client.Browser browser) {
            long bytes = 0;
            while (page.size() < BROWSED_AT_ONCE && bytes < BROWSED_BYTES_AT_ONCE && browser.hasNext()) {
                Client.Browsed next = browser.next();
                page.add(next);
                bytes += next.message().size();
            }
        }
        return out -> ClientCodec.writeList(
                page,
                (browsed, to) -> {
                    ClientCodec.writeMessage(browsed.message(), to);
                    to.int32(browsed.deliveryCount());
                },
                out);
    }

    private void endReservation(long handle) {
        Client.Reservation reservation = reservations.remove(handle);
        if (reservation != null) {
            reservation.release();
        }
    }

    private List<Delivery> take(Decoder in) {
        return deliveries.remove(readNumbers(in));
    }

    private static List<Long> readNumbers(Decoder in) {
        return ClientCodec.readList(Decoder::number, in);
    }

    private static @Nullable MessageRequest readRequest(Decoder in) {
        return ClientCodec.readOptional(MessageRequest::read, in);
    }

    private static Content state(Map<String, byte[]> values) {
        return out -> ClientCodec.writeList(
                values.entrySet(),
                (entry, to) -> {
                    to.text(entry.getKey());
                    ClientCodec.writeBytes(entry.getValue(), to);
                },
                out);
    }

    private static CompletableFuture<Content> text(String text) {
        return Answers.of(out -> out.text(text));
    }

    private static CompletableFuture<Content> decided(CompletableFuture<Boolean> decision) {
        return decision.thenApply(took -> out -> ClientCodec.writeFlag(took, out));
    }
}
