package io.saddlebag.internal.server.stomp;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.stomp.DefaultStompFrame;
import io.netty.handler.codec.stomp.StompCommand;
import io.netty.handler.codec.stomp.StompFrame;
import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientProducer;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Failure;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.server.net.Fault;
import io.saddlebag.internal.server.net.InOrder;
import io.saddlebag.internal.server.net.Payloads;
import io.saddlebag.internal.server.net.ProtocolHandler;
import io.saddlebag.internal.server.net.WireConnection;
import io.saddlebag.internal.spi.Host;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One STOMP connection. Every error ends it, as the specification requires. */
final class StompHandler implements ProtocolHandler {
    private static final int MAX_OPEN = 10_000;
    private static final Failure NACK = new Failure("The STOMP client sent NACK");

    private final WireConnection connection;
    private final FrameEncoder encoder;
    private final Map<String, StompSubscription> subscriptions = new LinkedHashMap<>();
    private final Map<String, StompTransaction> transactions = new HashMap<>();

    // Two lines of receipts, so that a held send never delays the receipt of the ACK that would free it.
    private final InOrder sends;
    private final InOrder acknowledgements;
    private final InOrder commits;

    private Version version = Version.V1_0;
    private @Nullable StompMessages messages;
    private @Nullable ClientProducer producer;
    private @Nullable String receiptInHand;
    private long lastSerial;
    private boolean leaving;

    StompHandler(WireConnection connection, FrameEncoder encoder) {
        this.connection = connection;
        this.encoder = encoder;
        sends = new InOrder(connection);
        acknowledgements = new InOrder(connection);
        commits = new InOrder(connection);
    }

    @Override
    public void receive(Object received) {
        if (leaving || !(received instanceof Frame raw)) {
            return;
        }
        Frame frame = raw.unescaped(version);
        receiptInHand = frame.header("receipt");
        if (frame.command() == StompCommand.CONNECT || frame.command() == StompCommand.STOMP) {
            connect(frame);
        } else if (messages == null) {
            throw Fault.malformed("The first frame must be CONNECT, not " + frame.command());
        } else {
            handle(frame, messages);
        }
        receiptInHand = null;
    }

    private void handle(Frame frame, StompMessages mapping) {
        switch (frame.command()) {
            case SEND -> send(frame, mapping.read(frame));
            case SUBSCRIBE -> subscribe(frame, mapping);
            case UNSUBSCRIBE -> unsubscribe(frame, mapping);
            case ACK -> settle(frame, true);
            case NACK -> settle(frame, false);
            case BEGIN -> begin(frame);
            case COMMIT -> commit(end(frame));
            case ABORT -> abort(end(frame));
            case DISCONNECT -> disconnect();
            default -> throw Fault.malformed("A client may not send " + frame.command());
        }
    }

    private void connect(Frame frame) {
        Version agreed = Version.agree(frame.header("accept-version"))
                .orElseThrow(() -> frame.wrong("accept-version", "1.0, 1.1 or 1.2"));
        String heartBeat =
                frame.headers().getOrDefault("heart-beat", connection.endpoint().get(StompProtocol.DEFAULT_HEART_BEAT));
        if (!heartBeat.matches(" *\\d{1,9} *, *\\d{1,9} *")) {
            throw frame.wrong("heart-beat", "two times in milliseconds, such as 10000,10000");
        }
        String[] times = heartBeat.split(",", -1);
        long fromClient = Long.parseLong(times[0].strip());
        long toClient = Long.parseLong(times[1].strip());

        Client client = connection.login(emptyAsNull(frame.header("login")), emptyAsNull(frame.header("passcode")));
        String clientId = emptyAsNull(frame.header("client-id"));
        if (clientId != null) {
            client.setClientId(clientId);
        }
        version = agreed;
        encoder.speak(agreed);
        messages = new StompMessages(client);
        connection.keepAlive(
                (long) (fromClient * connection.endpoint().get(StompProtocol.GRACE)),
                toClient,
                () -> connection.write(Unpooled.wrappedBuffer(new byte[] {'\n'})));

        StompFrame connected = new DefaultStompFrame(StompCommand.CONNECTED);
        StompMessages.put(connected, "version", agreed.number);
        StompMessages.put(connected, "heart-beat", toClient + "," + fromClient);
        StompMessages.put(connected, "session", client.id().replace(':', '-')); // CONNECTED has no escapes.
        StompMessages.put(connected, "server", "Saddlebag/" + Host.version());
        connection.write(connected);
    }

    private static @Nullable String emptyAsNull(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }

    private void send(Frame frame, Envelope message) {
        if (producer == null) {
            producer = connection.client().createProducer(null);
        }
        boolean transacted = frame.header("transaction") != null;
        sends.await(transacted ? work(frame).send(producer, message) : producer.sendAsync(message), reply());
    }

    private void subscribe(Frame frame, StompMessages mapping) {
        String id = frame.header("id") == null && version == Version.V1_0
                ? frame.required("destination")
                : frame.required("id");
        StompSubscription subscription = new StompSubscription(connection, mapping, () -> ++lastSerial, frame);
        open(subscriptions, "subscription", id, subscription);
        subscription.start(frame);
        reply().completed(null);
    }

    private void unsubscribe(Frame frame, StompMessages mapping) {
        String durableName = StompSubscription.durableName(frame);
        String id = frame.header("id");
        if (id == null && (durableName == null || frame.header("destination") != null)) {
            Address destination = mapping.destination(frame);
            id = subscriptions.entrySet().stream()
                    .filter(entry -> entry.getValue().isTo(destination))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(frame.header("destination"));
        }
        StompSubscription subscription = subscriptions.remove(id);
        if (subscription != null) {
            subscription.close();
        } else if (durableName == null) {
            throw Fault.malformed("There is no subscription '" + id + "'");
        }
        if (durableName != null) {
            connection.client().unsubscribe(durableName);
        }
        reply().completed(null);
    }

    private void settle(Frame frame, boolean consumed) {
        String reference = frame.header("id") != null ? frame.header("id") : frame.header("message-id");
        if (reference == null) {
            reference = frame.required(version == Version.V1_2 ? "id" : "message-id");
        }
        StompTransaction work = frame.header("transaction") == null ? null : work(frame);
        StompSubscription named = subscriptions.get(frame.header("subscription"));
        for (StompSubscription subscription : named == null ? subscriptions.values() : List.of(named)) {
            Map<Long, Delivery> taken = subscription.take(reference);
            if (taken.isEmpty()) {
                continue;
            }
            if (work != null) {
                work.settle(subscription, taken, consumed);
                acknowledgements.await(CompletableFuture.completedFuture(null), reply());
            } else if (consumed) {
                acknowledgements.await(connection.client().acknowledgeAsync(List.copyOf(taken.values())), reply());
            } else {
                reject(taken.values());
                acknowledgements.await(CompletableFuture.completedFuture(null), reply());
            }
            return;
        }
        throw Fault.malformed(frame.command() + " names '" + reference + "', which is not an unacknowledged message");
    }

    private void reject(Collection<Delivery> deliveries) {
        deliveries.forEach(delivery -> connection.client().reject(delivery, NACK));
    }

    private void begin(Frame frame) {
        open(
                transactions,
                "transaction",
                frame.required("transaction"),
                new StompTransaction(connection.client().begin()));
        reply().completed(null);
    }

    private StompTransaction work(Frame frame) {
        StompTransaction work = transactions.get(frame.required("transaction"));
        if (work == null) {
            throw Fault.malformed("There is no transaction '" + frame.header("transaction") + "'");
        }
        return work;
    }

    private StompTransaction end(Frame frame) {
        StompTransaction work = work(frame);
        transactions.remove(frame.required("transaction"));
        return work;
    }

    private void commit(StompTransaction work) {
        WireConnection.Outcome reply = reply();
        CompletableFuture<Void> committed = commits.thenCall(work.sends(), work::commit);
        sends.await(committed, failure -> {
            if (failure == null) {
                reject(work.refused());
            }
            reply.completed(failure);
        });
    }

    private void abort(StompTransaction work) {
        work.abort();
        reply().completed(null);
    }

    private void disconnect() {
        leaving = true;
        transactions.values().forEach(StompTransaction::undoSettlements);
        subscriptions.values().forEach(StompSubscription::close);
        WireConnection.Outcome reply = reply();
        sends.then(() -> acknowledgements.then(() -> connection.whenWritten(() -> {
            reply.completed(null);
            connection.close();
        })));
    }

    private static <T> void open(Map<String, T> open, String kind, String id, T opened) {
        if (open.size() == MAX_OPEN) {
            throw Fault.malformed("A connection may have " + MAX_OPEN + " open " + kind + "s");
        }
        if (open.putIfAbsent(id, opened) != null) {
            throw Fault.malformed("There is already a " + kind + " '" + id + "'");
        }
    }

    /** Answers the frame in hand: with a receipt if it asked for one, or with an error. */
    private WireConnection.Outcome reply() {
        String receipt = receiptInHand;
        return failure -> {
            if (failure != null) {
                receiptInHand = receipt;
                connection.fail(failure);
            } else if (receipt != null) {
                StompFrame frame = new DefaultStompFrame(StompCommand.RECEIPT);
                StompMessages.put(frame, "receipt-id", receipt);
                connection.write(frame, receipt.length());
            }
        };
    }

    @Override
    public void fail(Fault fault) {
        StompFrame error =
                new DefaultStompFrame(StompCommand.ERROR, Unpooled.copiedBuffer(fault.text(), StandardCharsets.UTF_8));
        StompMessages.put(error, "message", fault.text());
        StompMessages.put(error, "receipt-id", receiptInHand);
        StompMessages.put(error, "version", messages == null ? "1.0,1.1,1.2" : null);
        StompMessages.put(error, Payloads.CONTENT_TYPE, "text/plain;charset=utf-8");
        StompMessages.put(error, "content-length", error.content().readableBytes());
        connection.write(error);
    }
}
