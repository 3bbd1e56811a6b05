package io.saddlebag.internal.console.api;

import io.saddlebag.admin.MessageView;
import io.saddlebag.admin.NewMessage;
import io.saddlebag.admin.QueueAdmin;
import io.saddlebag.config.Address;
import io.saddlebag.config.BrokerSettings;
import io.saddlebag.internal.admin.Audit;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Receiver;
import io.saddlebag.internal.client.ReceiverOptions;
import io.saddlebag.internal.console.http.Caller;
import io.saddlebag.internal.console.http.Fields;
import io.saddlebag.internal.console.http.HttpError;
import io.saddlebag.internal.console.http.Json;
import io.saddlebag.internal.console.http.Reply;
import io.saddlebag.internal.console.http.Request;
import io.saddlebag.internal.console.http.Routes;
import io.saddlebag.internal.core.EnvelopeView;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.monitor.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sending and receiving, for the command line and for trying a route by hand. */
public final class TransferApi {
    private static final int MAX_WAIT_MILLIS = 30_000;
    private static final long MAX_BATCH_BYTES = 16 << 20;

    /** Half the server's threads, so that waiting receives cannot keep a health check out. */
    private static final int MAX_WAITING = 8;

    private final Target target;
    private final Semaphore waiting = new Semaphore(MAX_WAITING);

    public TransferApi(Target target) {
        this.target = target;
    }

    public void addTo(Routes routes) {
        routes.change(
                "send",
                "destination text base64 properties persistent priority timeToLive correlationId type replyTo",
                request -> Fields.of("id", target.admin(request).send(Target.address(request), message(request))));
        routes.add("POST", "receive", Routes.Access.LOGIN, "destination selector limit wait", this::receive);
    }

    private static NewMessage message(Request request) {
        NewMessage message = request.exactlyOne("text", "base64").equals("text")
                ? NewMessage.text(request.text("text"))
                : NewMessage.bytes(bytes(request));
        message.persistent(request.flag("persistent", true))
                .priority(request.integer("priority", Envelope.DEFAULT_PRIORITY, 0, Envelope.MAX_PRIORITY))
                .timeToLive(Duration.ofMillis(request.number("timeToLive", 0, 0, Long.MAX_VALUE)));
        request.optionalText("correlationId").ifPresent(message::correlationId);
        request.optionalText("type").ifPresent(message::type);
        request.optionalText("replyTo").map(Address::parse).ifPresent(message::replyTo);
        request.object("properties").forEach((name, value) -> {
            if (value == null || value instanceof Map || value instanceof List) {
                throw HttpError.badRequest("The property '" + name + "' must be a string, a number or a boolean");
            }
            message.property(String.valueOf(name), value);
        });
        return message;
    }

    private static byte[] bytes(Request request) {
        try {
            return Base64.getDecoder().decode(request.text("base64").replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw request.wrong("base64", "Base64");
        }
    }

    private Reply receive(Request request) {
        Address from = Target.address(request);
        int limit = request.integer("limit", 1, 1, QueueAdmin.MAX_PAGE_SIZE);
        int wait = request.integer("wait", 0, 0, MAX_WAIT_MILLIS);
        ReceiverOptions options = ReceiverOptions.from(from)
                .selector(request.optionalText("selector").orElse(null))
                .build();
        BrokerSettings settings = target.host().settings();
        Client client = target.host().connectAsBroker("console");
        try {
            return Reply.of(
                    200,
                    Reply.JSON,
                    new Batch(client, take(client, options, limit, wait), from, request.caller(), settings));
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    private List<Delivery> take(Client client, ReceiverOptions options, int limit, int wait) {
        Semaphore signal = new Semaphore(0);
        List<Delivery> taken = new ArrayList<>();
        try (Receiver receiver = client.receiver(options, () -> {
            signal.release();
            return true;
        })) {
            Delivery next = receiver.poll(false);
            if (next == null && wait > 0) {
                next = awaitFirst(receiver, signal, wait);
            }
            long bytes = 0;
            while (next != null) {
                taken.add(next);
                bytes += next.message().size();
                next = taken.size() < limit && bytes < MAX_BATCH_BYTES ? receiver.poll(false) : null;
            }
        }
        return taken;
    }

    private @Nullable Delivery awaitFirst(Receiver receiver, Semaphore signal, int wait) {
        if (!waiting.tryAcquire()) {
            throw new HttpError(429, MAX_WAITING + " receives are waiting, which is the limit");
        }
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(wait);
        try {
            Delivery first = receiver.poll(true);
            while (first == null && signal.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                first = receiver.poll(true);
            }
            return first;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        } finally {
            receiver.stopWaiting();
            waiting.release();
        }
    }

    /** Messages in hand. They are acknowledged once written; otherwise closing the client returns them. */
    private record Batch(Client client, List<Delivery> deliveries, Address from, Caller caller, BrokerSettings settings)
            implements Reply.Content {
        @Override
        public void writeTo(OutputStream out) throws IOException {
            MessageJson json = new MessageJson(Instant.ofEpochMilli(client.now()), MessageJson.WHOLE);
            Json.write(
                    Fields.of(
                            "items",
                            deliveries.stream()
                                    .map(delivery -> json.of(view(delivery)))
                                    .toList()),
                    out);
            out.flush();
            if (!deliveries.isEmpty()) {
                client.acknowledge(deliveries);
                new Audit(caller.toString())
                        .log("received " + Words.count(deliveries.size(), "message") + " from " + from);
            }
        }

        /** A delivery does not say when it arrived, so the time that it was sent stands in. */
        private MessageView view(Delivery delivery) {
            Envelope message = delivery.message();
            return new EnvelopeView(message, message.timestamp(), 0, delivery.deliveryCount(), settings);
        }

        @Override
        public void close() {
            client.close();
        }
    }
}
