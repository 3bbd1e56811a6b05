package io.saddlebag.internal.camel.consumer;

import io.saddlebag.internal.camel.connection.ConsumerSession;
import io.saddlebag.internal.camel.connection.ConsumerSpec;
import io.saddlebag.internal.camel.connection.ManagedConnection;
import io.saddlebag.internal.camel.connection.OpenConnection;
import io.saddlebag.internal.camel.connection.Provider;
import io.saddlebag.internal.camel.options.BrokerConfiguration;
import io.saddlebag.internal.camel.transaction.SpringTransactions;
import io.saddlebag.internal.client.jms.BrokerMessageConsumer;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.time.Faults;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One thread and one session that take messages for a route, through suspensions and outages.
 *
 * <p>The thread blocks in {@code receive}. To pause it, another thread halts or closes the JMS consumer that it waits
 * on. A subscription that would lose messages that way stays open, and the next message waits in hand until the route
 * resumes.
 * While exchanges wait for the disk it stays busy, so a pause or a stop finds nothing pending once it is not.
 */
final class ConsumerThread {
    private static final Logger LOG = LoggerFactory.getLogger(ConsumerThread.class);
    private static final int MAX_ASYNC_EXCHANGES = 1000;
    private static final long FOR_EVER = Long.MAX_VALUE;

    /** How long a wait for the next message may keep pending exchanges from being finished. */
    private static final long NEXT_MESSAGE_MILLIS = 1;

    private final BrokerConsumer consumer;
    private final ManagedConnection connection;
    private final Provider provider;
    private final ConsumerSpec subscription;
    private final BrokerConfiguration options;
    private final RouteRunner runner;
    private final Thread thread;
    private final boolean transacted;
    private final boolean async;

    /** Set around each {@code receive}. Whoever else takes it out ends the receive, and the thread then knows. */
    private final AtomicReference<@Nullable MessageConsumer> waitingOn = new AtomicReference<>();

    private final AtomicInteger asyncExchanges = new AtomicInteger();
    private volatile @Nullable ConsumerSession consumerSession;
    private volatile @Nullable PendingExchanges pending;
    private volatile boolean busy;
    private volatile boolean stopped;
    private volatile boolean running;
    private boolean inOutage;

    ConsumerThread(
            BrokerConsumer consumer,
            ManagedConnection connection,
            ConsumerSpec subscription,
            BrokerConfiguration options,
            RouteRunner runner) {
        this.consumer = consumer;
        this.connection = connection;
        this.provider = connection.provider();
        this.subscription = subscription;
        this.options = options;
        this.runner = runner;
        this.transacted = options.consumesInTransaction();
        this.async = options.isAsyncConsumer() && provider.settlesSingly() && !transacted;
        this.thread = consumer.getEndpoint()
                .getCamelContext()
                .getExecutorServiceManager()
                .newThread(
                        "BrokerConsumer[" + subscription.address().name().replaceAll("[^\\w.-]", "_") + "]", this::run);
    }

    /** Only before {@link #start}. */
    void subscribeUnlessPaused() throws JMSException {
        if (!isPaused()) {
            consumerSession().subscribe();
        }
    }

    void start() {
        running = true;
        thread.start();
    }

    private boolean isPaused() {
        return stopped || consumer.isOnHold() || connection.isDraining();
    }

    /** Ends the wait for a message. The caller has already made {@link #isPaused} true. */
    synchronized void pause() {
        MessageConsumer source = stopped || !subscription.isNonDurable() ? waitingOn.getAndSet(null) : null;
        if (source != null) {
            OpenConnection.closeQuietly(source instanceof BrokerMessageConsumer ours ? ours::halt : source);
        }
    }

    /** Has the thread end once its messages are settled. */
    void stop() {
        stopped = true;
        pause();
        connection.signal();
    }

    /** A route may stop itself, and must not wait for its own thread. */
    boolean hasEnded() {
        return !running || thread == Thread.currentThread();
    }

    /** Gives up on a stopped thread that has not ended. Closing its session returns its messages. */
    void abandon() {
        if (thread != Thread.currentThread()) {
            thread.interrupt();
            closeConsumerSession();
        }
    }

    int inFlight() {
        return (busy && thread != Thread.currentThread() ? 1 : 0) + asyncExchanges.get();
    }

    /** Whether it has nothing in hand and, as far as the provider lets that be known, nothing to take. */
    boolean isIdle() {
        // In this order, since a message is in hand before the next wait begins.
        return inFlight() == 0 && hasNothingToTake() && inFlight() == 0;
    }

    private boolean hasNothingToTake() {
        return provider.hasNothingFor(waitingOn.get()) || isPaused() || thread == Thread.currentThread();
    }

    /** Whether its own thread is doing nothing, whatever it has in hand. */
    boolean isBlocked() {
        if (!busy) {
            return hasNothingToTake() || asyncExchanges.get() >= MAX_ASYNC_EXCHANGES;
        }
        PendingExchanges waiting = pending;
        Thread.State state = thread.getState();
        return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                && (waiting == null || !waiting.isWriting());
    }

    int exchanges() {
        return async ? asyncExchanges.get() : inFlight();
    }

    int pendingExchanges() {
        PendingExchanges waiting = pending;
        return waiting == null ? 0 : waiting.size();
    }

    boolean isBusy() {
        return busy;
    }

    boolean shouldBeReceiving() {
        return !busy && !isPaused();
    }

    Thread thread() {
        return thread;
    }

    @Nullable
    MessageConsumer source() {
        ConsumerSession current = consumerSession;
        return current == null ? null : current.consumer();
    }

    boolean isSubscribed() {
        ConsumerSession current = consumerSession;
        return current != null && current.isSubscribed();
    }

    private void run() {
        DeadLetterChannels.noteConsumerThread();
        try {
            consumer.awaitRoutesBeingAdded();
            while (!stopped) {
                try {
                    step();
                } catch (RuntimeException | Error fault) {
                    // Even the recovery failed, as it does while the heap is full.
                    Faults.log("recover a route's consumer", fault);
                    Thread.sleep(options.getRecoveryInterval());
                }
            }
            connection.await(() -> asyncExchanges.get() == 0, FOR_EVER);
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        } finally {
            closeConsumerSession();
            running = false;
            connection.signal();
        }
    }

    private void step() throws InterruptedException {
        long changes = connection.changes();
        try {
            if (isPaused()) {
                rest();
            } else if (async && asyncExchanges.get() >= MAX_ASYNC_EXCHANGES) {
                connection.await(() -> stopped || asyncExchanges.get() < MAX_ASYNC_EXCHANGES, FOR_EVER);
            } else {
                take(consumerSession());
            }
        } catch (InterruptedException e) {
            // Only abandon() may end the thread this way, and it comes after stop().
            if (stopped) {
                throw e;
            }
        } catch (JMSException | RuntimeException | Error e) {
            recover(e, changes);
        }
    }

    private void rest() throws InterruptedException {
        ConsumerSession current = consumerSession;
        if (current != null && !subscription.isNonDurable()) {
            current.unsubscribe();
        }
        awaitResume();
    }

    private void awaitResume() throws InterruptedException {
        connection.await(() -> stopped || !isPaused(), FOR_EVER);
    }

    private ConsumerSession consumerSession() throws JMSException {
        ConsumerSession current = consumerSession;
        if (current == null || !current.isUsable()) {
            closeConsumerSession();
            current = new ConsumerSession(connection, subscription, transacted);
            consumerSession = current;
        }
        return current;
    }

    private void closeConsumerSession() {
        ConsumerSession current = consumerSession;
        if (current != null) {
            current.close();
        }
    }

    private void take(ConsumerSession from) throws JMSException, InterruptedException {
        MessageConsumer source = from.subscribe();
        if (inOutage) {
            inOutage = false;
            LOG.info("Route {} consumes from {} on {}", consumer.routeId(), subscription.address(), connection);
        }
        waitingOn.set(source);
        try {
            Message message = isPaused() ? null : receive(source);
            // Written before waitingOn, so that whoever pauses the thread sees one or the other.
            busy = message != null;
            if (waitingOn.getAndSet(null) == null) {
                unsubscribeAfterPause(from, message);
            } else if (message != null) {
                handle(from, source, message);
            }
        } finally {
            setIdle();
        }
    }

    /** The lock waits for {@link #pause} to finish, as a session is for one thread at a time. */
    private synchronized void unsubscribeAfterPause(ConsumerSession from, @Nullable Message unseen) {
        // The message goes back first, or the next exclusive consumer would overtake it.
        if (unseen != null) {
            from.releaseUnseen(unseen);
        }
        from.unsubscribe();
    }

    private @Nullable Message receive(MessageConsumer source) throws JMSException {
        try {
            return provider.receive(source, options.getReceiveTimeout());
        } catch (JMSException | RuntimeException e) {
            if (waitingOn.get() == null) {
                return null;
            }
            throw e;
        }
    }

    private void handle(ConsumerSession from, MessageConsumer source, Message message)
            throws JMSException, InterruptedException {
        if (subscription.isNonDurable() && isPaused() && !holdUntilResumed(from, message)) {
            return;
        }
        if (async) {
            asyncExchanges.incrementAndGet();
            runner.runAsync(from, message, this::asyncExchangeEnded);
        } else if (runner.maxPending() > 1) {
            overlap(pendingOf(from), source, message);
        } else {
            runner.run(from, message);
        }
        // An interrupt that the route left behind would break the next receive.
        Thread.interrupted();
    }

    @SuppressWarnings("ReferenceEquality") // A session is equal only to itself.
    private PendingExchanges pendingOf(ConsumerSession from) {
        PendingExchanges current = pending;
        if (current == null || current.session() != from) {
            // A manager that came after Camel's start must also say when it begins a transaction.
            SpringTransactions.watch(consumer.getEndpoint().getCamelContext().getRegistry(), null);
            current = new PendingExchanges(
                    from,
                    runner.maxPending(),
                    provider.host().orElseThrow().settings().replicas()
                            ? () -> consumer.isShuttingDown() || connection.isDraining()
                            : null);
            pending = current;
        }
        return current;
    }

    /** Takes further messages while earlier ones wait for the disk, and returns when none does. */
    private void overlap(PendingExchanges waiting, MessageConsumer source, Message first)
            throws JMSException, InterruptedException {
        try {
            runner.runOverlapping(waiting, first);
            for (waiting.finishDone(); !waiting.isEmpty(); waiting.finishDone()) {
                Thread.interrupted();
                Message next = waiting.hasRoom() && !isPaused() ? source.receive(NEXT_MESSAGE_MILLIS) : null;
                if (next == null) {
                    waiting.finishOldest();
                } else if (isPaused()) {
                    waiting.finishAllAndRelease(next);
                } else {
                    runner.runOverlapping(waiting, next);
                }
            }
        } finally {
            waiting.finishAll();
        }
    }

    /** Returns whether the message is still to be delivered. */
    private boolean holdUntilResumed(ConsumerSession from, Message message) throws JMSException, InterruptedException {
        while (isPaused() && !stopped) {
            setIdle();
            awaitResume();
            busy = true;
        }
        if (stopped || !from.isUsable()) {
            from.releaseUnseen(message);
            return false;
        }
        if (Envelope.isExpired(message.getJMSExpiration(), connection.now())) {
            from.succeed(message, false);
            return false;
        }
        return true;
    }

    private void setIdle() {
        busy = false;
        if (isPaused()) {
            connection.signal();
        }
    }

    private void asyncExchangeEnded() {
        if (asyncExchanges.getAndDecrement() == MAX_ASYNC_EXCHANGES || isPaused()) {
            connection.signal();
        }
    }

    private void tellExceptionListener(Throwable cause) {
        ExceptionListener listener = options.getExceptionListener();
        try {
            if (listener != null && cause instanceof JMSException failure) {
                listener.onException(failure);
            }
        } catch (RuntimeException e) {
            LOG.warn("The exceptionListener of route {} failed", consumer.routeId(), e);
        }
    }

    private void recover(Throwable cause, long changesBefore) throws InterruptedException {
        waitingOn.set(null);
        Thread.interrupted();
        closeConsumerSession();
        // Another provider may accept each connection and then refuse it, which must not become a busy loop.
        boolean retryAtOnce = provider.isObservable() || !inOutage;
        if (!stopped && !inOutage) {
            inOutage = true;
            // An embedded broker that stands by or restarts has logged that itself.
            boolean expected = provider.host().isPresent() && cause instanceof JMSException e && provider.isOutage(e);
            LOG.atLevel(expected ? Level.INFO : Level.WARN)
                    .log(
                            "Route {} waits to consume from {} on {}: {}",
                            consumer.routeId(),
                            subscription.address(),
                            connection,
                            cause.toString());
            tellExceptionListener(cause);
        }
        connection.await(
                () -> stopped || (retryAtOnce && connection.changes() != changesBefore), options.getRecoveryInterval());
    }
}
