package io.saddlebag.internal.server.net;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import io.saddlebag.admin.BrokerException;
import io.saddlebag.internal.client.Client;
import io.saddlebag.internal.client.ClientOptions;
import io.saddlebag.internal.client.ConsumerOptions;
import io.saddlebag.internal.spi.Host;
import io.saddlebag.internal.spi.SerialExecutor;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a {@link ProtocolHandler} works with: one client's turn, its output and its engine connection. Unless a method says
 * otherwise, call it on that turn. The event loop's side is {@link Pipeline}.
 */
public final class WireConnection implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(WireConnection.class);
    private static final int SMALL_FRAME_BYTES = 128;
    private static final int LAST_CALLS_SECONDS = 2;

    /** Is told how an asynchronous call ended. */
    @FunctionalInterface
    public interface Outcome {
        /** The failure is null on success, and otherwise most often a {@link BrokerException}. */
        void completed(@Nullable Throwable failure);
    }

    private final Channel channel;
    private final CheckedConnector endpoint;
    private final Host broker;
    private final Budgets budgets;
    private final boolean admitted;
    private final String remoteAddress;
    private final SerialExecutor serialExecutor;
    private final InputLimiter inputLimiter;
    private final OutputBuffer outputBuffer;
    private final ConnectionTimeouts timeouts;
    private final Set<NextMessage<?>> holdingRoom = new HashSet<>();
    private final Outstanding calls = new Outstanding();
    private final ConsumerWriters consumerWriters = new ConsumerWriters(this);
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile String protocolName = "new";
    private volatile @Nullable ProtocolHandler handler;
    private volatile @Nullable Client client;
    private volatile boolean tunnelled;
    private long frameWeight;
    private boolean closed;

    WireConnection(
            Channel channel,
            CheckedConnector endpoint,
            Host broker,
            Executor workers,
            Executor logins,
            Budgets budgets,
            boolean admitted) {
        this.channel = channel;
        this.endpoint = endpoint;
        this.broker = broker;
        this.budgets = budgets;
        this.admitted = admitted;
        InetSocketAddress remote = (InetSocketAddress) channel.remoteAddress();
        remoteAddress = channel instanceof TunnelChannel tunnel
                ? String.valueOf(tunnel.client.remoteAddress())
                : remote == null ? "unknown" : remote.getHostString() + ":" + remote.getPort();
        serialExecutor = new SerialExecutor(
                turn -> (isLoggedIn() || tunnelled ? workers : logins).execute(turn), () -> guard(this::flush));
        inputLimiter = new InputLimiter(channel, endpoint.maxFrameSize(), budgets, newPartialShare());
        outputBuffer = new OutputBuffer(
                channel,
                DirectWrite.to(channel, endpoint),
                inputLimiter,
                budgets.output(),
                this,
                consumerWriters::resumeAll);
        timeouts = new ConnectionTimeouts(channel, endpoint, inputLimiter, outputBuffer, this, this::failSoon);
    }

    /** On the event loop. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void start() {
        timeouts.start();
        channel.closeFuture().addListener(done -> {
            timeouts.stop();
            execute(this::closeWhenIdle);
        });
        Pipeline.build(channel.pipeline(), this, inputLimiter);
    }

    /** On the event loop, once the protocol is known: has it append its codecs. */
    ProtocolHandler speak(Protocol protocol) {
        protocolName = protocol.name();
        ProtocolHandler opened =
                protocol.needsOwner() && broker.settings().replicas() && !(channel instanceof TunnelChannel)
                        ? new TunnelEntrance(this)
                        : protocol.open(channel.pipeline(), this);
        handler = opened;
        return opened;
    }

    /** On the event loop: queues a decoded frame for the turn, which releases it. */
    void hand(ProtocolHandler receiver, Object frame) {
        long weight = inputLimiter.frameDecoded();
        serialExecutor.execute(() -> {
            try {
                if (!closed) {
                    frameWeight = weight;
                    receiver.receive(frame);
                }
            } catch (Exception | Error e) {
                fail(e);
            } finally {
                frameWeight = 0;
                ReferenceCountUtil.release(frame);
                inputLimiter.release(weight);
            }
        });
    }

    /** On any thread. */
    public CheckedConnector endpoint() {
        return endpoint;
    }

    /** On any thread. */
    public Host broker() {
        return broker;
    }

    /** On any thread: a place in the budget for input that has partly arrived. The connection may be ended for it. */
    public PartialInput.Share newPartialShare() {
        return budgets.partialInput().newShare(this::evict);
    }

    private void evict() {
        inputLimiter.discard();
        serialExecutor.execute(() -> {
            fail(new Fault(
                    Fault.Kind.BUSY, "The broker needs the memory of a frame that is taking too long to arrive"));
            // The codecs hold the frame until the socket closes, so it cannot linger.
            Pipeline.onEventLoop(channel, () -> GracefulClose.closeNow(channel));
        });
    }

    /** Keeps track of reserved room, so that none outlasts the connection. */
    void holdsRoom(NextMessage<?> message, boolean holds) {
        if (holds) {
            holdingRoom.add(message);
        } else {
            holdingRoom.remove(message);
        }
    }

    /** Charges the output budget for bytes that a protocol keeps back from the socket, until the result is run. */
    public Runnable chargeHeldOutput(long bytes) {
        if (closed) {
            return () -> {};
        }
        outputBuffer.hold(bytes);
        return () -> outputBuffer.releaseHeld(bytes);
    }

    OutputBudget outputBudget() {
        return budgets.output();
    }

    /** Connects to the engine and ends the handshake. Throws a {@link Fault} if the connector is full. */
    @CanIgnoreReturnValue
    public Client login(@Nullable String user, @Nullable String password) {
        if (client != null) {
            throw Fault.malformed("This connection has already logged in");
        }
        checkAdmitted();
        client = connect(user, password);
        timeouts.handshakeDone();
        inputLimiter.loggedIn();
        return client;
    }

    void checkAdmitted() {
        if (!admitted) {
            throw new Fault(
                    Fault.Kind.BUSY,
                    "Connector " + endpoint.name() + " has reached maximumConnections, "
                            + endpoint.get(CheckedConnector.MAX_CONNECTIONS));
        }
    }

    /** Ends the handshake of a client that logs in at the other end of a tunnel. */
    void endHandshake() {
        if (!tunnelled) {
            tunnelled = true;
            timeouts.handshakeDone();
            inputLimiter.loggedIn();
        }
    }

    /** An engine connection in this client's name, for a protocol that needs a second one. The caller closes it. */
    public Client connect(@Nullable String user, @Nullable String password) {
        return broker.connect(options(user, password));
    }

    ClientOptions options(@Nullable String user, @Nullable String password) {
        ClientOptions far = channel instanceof TunnelChannel tunnel ? tunnel.client : null;
        return new ClientOptions(
                protocolName,
                remoteAddress,
                user,
                password,
                far == null ? certificates() : far.certificates(),
                null,
                far == null ? null : far.replica(),
                this::failSoon);
    }

    /** The chain that the TLS handshake has verified, or null without TLS. */
    private @Nullable List<X509Certificate> certificates() {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        if (tls == null) {
            // A closed socket has lost its handlers, and must not pass for one without TLS.
            return channel.isOpen() ? null : List.of();
        }
        try {
            return Arrays.stream(tls.engine().getSession().getPeerCertificates())
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (SSLPeerUnverifiedException e) {
            return List.of();
        }
    }

    /** Frees all that the login holds in the engine. The socket stays open, and may log in again. */
    public void logout() {
        consumerWriters.closeWith(client());
        client = null;
    }

    public boolean isLoggedIn() {
        return client != null;
    }

    /** Throws a {@link Fault} before the login. */
    public Client client() {
        if (client == null) {
            throw Fault.malformed("The client must log in first");
        }
        return client;
    }

    /** On any thread: runs a task on the turn, unless the connection has closed by then. An exception ends it. */
    @Override
    public void execute(Runnable task) {
        serialExecutor.execute(() -> guard(task));
    }

    /** Runs a task on the turn after so much real time, unless the connection has closed by then. */
    void after(long millis, Runnable task) {
        var unused = channel.eventLoop().schedule(() -> execute(task), millis, TimeUnit.MILLISECONDS);
    }

    private void guard(Runnable task) {
        if (closed) {
            return;
        }
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    /** Writes a frame that is small, or is or holds a {@link ByteBuf}. It is flushed at the end of the turn. */
    public void write(Object frame) {
        ByteBuf content = frame instanceof ByteBufHolder holder
                ? holder.content()
                : frame instanceof ByteBuf bytes ? bytes : Unpooled.EMPTY_BUFFER;
        write(frame, content.readableBytes());
    }

    /** Writes a frame of roughly this many bytes. */
    public void write(Object frame, long bytes) {
        if (closed) {
            ReferenceCountUtil.release(frame);
        } else {
            outputBuffer.add(frame, bytes + SMALL_FRAME_BYTES);
        }
    }

    /** Runs a task on the turn once the socket has taken the frame just written; never, if it does not. */
    public void afterWrite(Runnable task) {
        outputBuffer.afterWrite(task);
    }

    /** Runs a task on the turn once the socket has taken all that was written, and what follows from that has run. */
    public void whenWritten(Runnable task) {
        write(Unpooled.EMPTY_BUFFER);
        afterWrite(task);
    }

    /** Whether the client keeps up with what is written. If not, pumps are resumed when it does. */
    public boolean isWritable() {
        return !closed && outputBuffer.hasRoom();
    }

    /** Reports on the turn how a call ended. The frame in hand counts against the connection's window until then. */
    public void await(CompletableFuture<?> call, Outcome outcome) {
        await(call, frameWeight, outcome);
    }

    /** The same for a call that keeps this many bytes in memory. Reading pauses while too many are outstanding. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is the result.
    public void await(CompletableFuture<?> call, long bytes, Outcome outcome) {
        if (call.isDone() && !call.isCompletedExceptionally()) {
            outcome.completed(null);
            return;
        }
        long weight = Math.max(bytes, SMALL_FRAME_BYTES);
        inputLimiter.hold(weight);
        calls.begin();
        call.whenComplete((result, failure) -> serialExecutor.execute(() -> {
            inputLimiter.release(weight);
            guard(() -> outcome.completed(
                    failure instanceof CompletionException && failure.getCause() != null
                            ? failure.getCause()
                            : failure));
            calls.end();
        }));
    }

    /** An outcome that runs the task on success, and otherwise ends the connection. */
    public Outcome orFail(Runnable task) {
        return failure -> {
            if (failure == null) {
                task.run();
            } else {
                fail(failure);
            }
        };
    }

    /** Opens a consumer. Its first delivery comes after the task in hand, so a reply written now precedes it. */
    public ConsumerWriter consume(ConsumerOptions options, ConsumerWriter.Sink sink) {
        return consume(client(), options, sink);
    }

    /** The same on an engine connection from {@link #connect}. */
    public ConsumerWriter consume(Client owner, ConsumerOptions options, ConsumerWriter.Sink sink) {
        return consumerWriters.open(owner, options, sink);
    }

    /** Has every consumer look for messages again. */
    void resumeConsumers() {
        consumerWriters.resumeAll();
    }

    /** Runs a task on the turn when the client next has room, as a browser needs. */
    public void whenWritable(Runnable task) {
        if (isWritable()) {
            execute(task);
        } else {
            consumerWriters.onceResumed(task);
        }
    }

    /**
     * Sets the heartbeats, in milliseconds; 0 turns either off.
     *
     * @param readTimeout the silence after which the connection fails
     * @param writeInterval the longest that the broker stays silent
     * @param beat writes a heartbeat, on the turn
     */
    public void keepAlive(long readTimeout, long writeInterval, Runnable beat) {
        timeouts.keepAlive(readTimeout, writeInterval, beat);
    }

    /** On any thread: fails the connection after the frames that have already arrived. */
    public void failSoon(Throwable problem) {
        execute(() -> fail(problem));
    }

    /** Has the handler write its error, and closes. */
    public void fail(Throwable problem) {
        if (closed) {
            return;
        }
        Fault fault = Fault.of(problem);
        switch (fault.kind()) {
            case INTERNAL -> LOG.error("Closing {}", this, problem);
            case STOPPING -> LOG.debug("Closing {}: {}", this, fault.text());
            default -> LOG.info("Closing {}: {}", this, fault.logText());
        }
        tell(told -> told.fail(fault));
        close();
    }

    /** Stops delivering, and closes once the client's last sends are through, or have had a moment to get through. */
    public void closeWhenIdle() {
        consumerWriters.stopAll();
        if (calls.count() > 0) {
            Future<?> limit =
                    channel.eventLoop().schedule(() -> execute(this::close), LAST_CALLS_SECONDS, TimeUnit.SECONDS);
            calls.whenIdle(() -> limit.cancel(false));
        }
        calls.whenIdle(this::close);
    }

    /** Frees all that the connection holds in the engine, sends what was written, and closes the socket. */
    public void close() {
        if (closed) {
            return;
        }
        tell(ProtocolHandler::beforeFlush);
        if (closed) {
            return;
        }
        closed = true;
        inputLimiter.discard();
        try {
            tell(ProtocolHandler::closed);
            if (client != null) {
                consumerWriters.closeWith(client);
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not close {} cleanly", this, e);
        } finally {
            // Only now, so that a client that has read the last frame finds its id and its messages free.
            outputBuffer.flush();
            Pipeline.onEventLoop(channel, () -> GracefulClose.close(channel));
            inputLimiter.ended();
            outputBuffer.releaseHeld(Long.MAX_VALUE);
            List.copyOf(holdingRoom).forEach(NextMessage::freeRoom);
            ended.complete(null);
        }
    }

    /** On any thread: completes once the connection holds nothing in the engine. */
    public CompletableFuture<Void> ended() {
        return ended;
    }

    private void tell(Consumer<ProtocolHandler> call) {
        ProtocolHandler told = handler;
        try {
            if (told != null) {
                call.accept(told);
            }
        } catch (RuntimeException e) {
            LOG.warn("Could not close {} cleanly", this, e);
        }
    }

    void flushIfBatchFull() {
        if (!closed && outputBuffer.isBatchFull()) {
            flush();
        }
    }

    private void flush() {
        ProtocolHandler current = handler;
        if (current != null) {
            current.beforeFlush();
        }
        outputBuffer.flush();
    }

    @Override
    public String toString() {
        return "the " + protocolName + " connection from " + remoteAddress;
    }
}
