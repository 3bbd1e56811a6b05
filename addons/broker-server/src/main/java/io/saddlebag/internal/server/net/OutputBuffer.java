package io.saddlebag.internal.server.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gathers a turn's writes into one flush, and knows how much the socket has yet to take. Used on the turn. */
final class OutputBuffer {
    private static final int BATCH_BYTES = 64 << 10;
    private static final int WINDOW_BYTES = 256 << 10;
    private static final int MAX_FRAMES_PAST_WINDOW = 1000;

    /** More than heartbeats and replies come to between two looks at a client. */
    private static final int PROGRESS_BYTES = 4 << 10;

    private final Channel channel;
    private final @Nullable DirectWrite direct;
    private final InputLimiter inputLimiter;
    private final OutputBudget budget;
    private final Executor serialExecutor;
    private final Runnable onRoom;
    private final AtomicLong unsentBytes = new AtomicLong();
    private List<Object> frames = new ArrayList<>();
    private List<Runnable> followUps = new ArrayList<>();
    private long batchBytes;
    private int framesPastWindow;
    private volatile boolean roomWanted;
    private volatile long lastProgressNanos = System.nanoTime();

    /** What a protocol keeps back from the socket. Written on the turn. */
    private final AtomicLong heldBytes = new AtomicLong();

    private final AtomicLong writtenBytes = new AtomicLong();

    /** Event loop only. */
    private @Nullable Look lastLook;

    /** How far the socket had got: in all, and in the buffer that it was on. */
    private record Look(long writtenBytes, int buffer, long inBuffer) {}

    OutputBuffer(
            Channel channel,
            @Nullable DirectWrite direct,
            InputLimiter inputLimiter,
            OutputBudget budget,
            Executor serialExecutor,
            Runnable onRoom) {
        this.channel = channel;
        this.direct = direct;
        this.inputLimiter = inputLimiter;
        this.serialExecutor = serialExecutor;
        this.budget = budget;
        this.onRoom = onRoom;
    }

    void add(Object frame, long bytes) {
        if (!hasRoom() && ++framesPastWindow > MAX_FRAMES_PAST_WINDOW) {
            inputLimiter.repliesUnread(true);
        }
        if (unsentBytes.getAndAdd(bytes) == 0) {
            lastProgressNanos = System.nanoTime();
        }
        frames.add(frame);
        batchBytes += bytes;
    }

    void hold(long bytes) {
        heldBytes.addAndGet(bytes);
        budget.charge(bytes);
    }

    /** Releases no more than is held. */
    void releaseHeld(long bytes) {
        long freed = Math.min(bytes, heldBytes.get());
        heldBytes.addAndGet(-freed);
        budget.release(freed);
    }

    /** On the event loop: whether others have waited for the budget since the last call, while its client took nothing. */
    boolean keepsOthersWaiting() {
        Look before = lastLook;
        // Only Netty's own buffer shows progress within one large write.
        ChannelOutboundBuffer socket = channel.unsafe().outboundBuffer();
        if (socket == null || (isEmpty() && heldBytes.get() == 0) || !budget.isAwaited()) {
            lastLook = null;
            return false;
        }
        Look now = new Look(writtenBytes.get(), System.identityHashCode(socket.current()), socket.currentProgress());
        lastLook = now;
        return before != null
                && (isEmpty() ? now.writtenBytes - before.writtenBytes < PROGRESS_BYTES : now.equals(before));
    }

    void afterWrite(Runnable followUp) {
        followUps.add(followUp);
    }

    /** After a false answer, {@code onRoom} runs once there is room. */
    boolean hasRoom() {
        if (isBelowWindow(unsentBytes.get())) {
            return true;
        }
        roomWanted = true;
        return isBelowWindow(unsentBytes.get());
    }

    /** Once the shared budget is used up, the socket must take each message before the next is written. */
    private boolean isBelowWindow(long unsent) {
        return unsent == 0 || (unsent < WINDOW_BYTES && !budget.isFull());
    }

    boolean isBatchFull() {
        return batchBytes >= BATCH_BYTES;
    }

    void flush() {
        if (frames.isEmpty()) {
            return;
        }
        List<Object> batch = frames;
        List<Runnable> after = followUps;
        long bytes = batchBytes;
        frames = new ArrayList<>();
        followUps = new ArrayList<>();
        batchBytes = 0;
        // A full batch goes to the event loop, so that this thread can make the next one meanwhile.
        if (direct != null && bytes < BATCH_BYTES && unsentBytes.get() == bytes && direct.write(batch)) {
            written(bytes, after);
            return;
        }
        budget.charge(bytes);
        Pipeline.onEventLoop(channel, () -> write(batch, bytes, after));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches the pipeline as an exception.
    private void write(List<Object> batch, long bytes, List<Runnable> after) {
        int last = batch.size() - 1;
        for (int i = 0; i < last; i++) {
            channel.write(batch.get(i), channel.voidPromise());
        }
        channel.writeAndFlush(batch.get(last)).addListener(result -> {
            budget.release(bytes);
            if (result.isSuccess()) {
                written(bytes, after);
            } else if (channel.isOpen()) {
                channel.pipeline().fireExceptionCaught(result.cause());
            }
        });
    }

    private void written(long bytes, List<Runnable> after) {
        writtenBytes.addAndGet(bytes);
        lastProgressNanos = System.nanoTime();
        if (!after.isEmpty()) {
            serialExecutor.execute(() -> after.forEach(Runnable::run));
        }
        if (isBelowWindow(unsentBytes.addAndGet(-bytes)) && roomWanted) {
            roomWanted = false;
            serialExecutor.execute(() -> {
                framesPastWindow = 0;
                inputLimiter.repliesUnread(false);
                onRoom.run();
            });
        }
    }

    /** On any thread: for how long nothing was written, or the socket took nothing. */
    long idleNanos() {
        return System.nanoTime() - lastProgressNanos;
    }

    /** On any thread. */
    boolean isEmpty() {
        return unsentBytes.get() == 0;
    }
}
