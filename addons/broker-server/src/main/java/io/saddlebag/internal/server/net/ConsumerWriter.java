package io.saddlebag.internal.server.net;

import io.saddlebag.config.Address;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientConsumer;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.client.Delivery;
import io.saddlebag.internal.client.Prefetcher;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Moves messages from a consumer to its client, while the client has credit and keeps reading. Used on the turn. */
public final class ConsumerWriter {
    /** The connection's other consumers and its incoming frames get their turn after this many. */
    private static final int BURST = 64;

    /** A protocol's side of a consumer. */
    public interface Sink {
        /** Call {@link ConsumerWriter#resume()} when this may have become true. */
        boolean hasCredit();

        /** Writes the message, and keeps the delivery until the client settles it. */
        void deliver(Delivery delivery);

        /** Whether the client waits to hear that there is no message, as at the end of a drain or a pull. */
        default boolean isDraining() {
            return false;
        }

        /** There is credit and no message. */
        default void empty() {}

        /** Closes this consumer alone and tells the client. False if the protocol cannot, so the connection must go. */
        default boolean abort(Fault why) {
            return false;
        }
    }

    private final WireConnection connection;
    private final Client owner;
    private final Sink sink;
    private final Consumer<Delivery> deliver;
    private final NextMessage<Delivery> next;
    private final Consumer<ConsumerWriter> onClose;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final ClientConsumer consumer;
    private final boolean competes;
    private volatile boolean stalled;
    private boolean stopped;
    private boolean closed;

    ConsumerWriter(
            WireConnection connection,
            Client owner,
            ConsumerOptions options,
            Sink sink,
            Consumer<ConsumerWriter> onClose) {
        this.onClose = onClose;
        this.connection = connection;
        this.sink = sink;
        this.owner = owner;
        this.competes =
                options.shared() || options.destination().members().stream().anyMatch(Address::isQueue);
        this.deliver = sink::deliver;
        this.next = new NextMessage<>(connection, this::resume);
        this.consumer = owner.createConsumer(options, new Signals());
    }

    /** What the engine calls, on its own threads. */
    private final class Signals implements Prefetcher {
        @Override
        public boolean wake() {
            resume();
            return !stalled;
        }

        @Override
        public boolean isFull() {
            return stalled;
        }

        @Override
        public void abort(String reason, boolean wholeConnection) {
            connection.execute(() -> {
                Fault fault = new Fault(Fault.Kind.TIMED_OUT, reason);
                if (!closed && !stopped && (wholeConnection || !sink.abort(fault))) {
                    connection.fail(fault);
                }
            });
        }
    }

    /** On any thread: looks for messages after the task in hand. */
    public void resume() {
        if (scheduled.compareAndSet(false, true)) {
            connection.execute(this::run);
        }
    }

    private void run() {
        scheduled.set(false);
        for (int i = 0; i < BURST; i++) {
            if (closed) {
                return;
            }
            // A stopped one too must say that it has no credit, or a queue keeps a share for it.
            if (stopped || !sink.hasCredit() || !connection.isWritable()) {
                stall();
                giveBack();
                return;
            }
            stalled = false;
            if (next.isEmpty()) {
                Delivery delivery = consumer.poll(!sink.isDraining());
                if (delivery == null) {
                    sink.empty();
                    return;
                }
                next.set(delivery, delivery.message().size());
            }
            if (!next.reserveRoom()) {
                stall();
                return;
            }
            next.handTo(deliver);
        }
        resume();
    }

    private void stall() {
        stalled = true;
        consumer.stopWaiting();
    }

    /** A message that waited for the budget keeps no room while its own client is not ready for it. */
    private void giveBack() {
        next.handTo(delivery -> owner.release(List.of(delivery), false));
    }

    /**
     * Takes no more. One that competes with others keeps its place until it closes. Any other closes now, since its backlog
     * may be what holds the client's last sends.
     */
    void stop() {
        if (competes) {
            stopped = true;
            stall();
            giveBack();
        } else {
            close();
        }
    }

    /** What was delivered stays unsettled. Give that back first, or the next exclusive consumer overtakes it. */
    public void close() {
        if (!closed) {
            closed = true;
            onClose.accept(this);
            try {
                giveBack();
            } finally {
                consumer.close();
            }
        }
    }
}
