package io.saddlebag.internal.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Passes on, as one buffer, all the whole frames that have arrived. That costs one task per read and not one per frame,
 * and leaves the decoding to the connection's turn.
 */
public abstract class WholeFrames extends ByteToMessageDecoder {
    private boolean failed;

    /**
     * The length of the frame at the reader index, which it leaves in place, or 0 if the frame is not whole yet.
     *
     * @throws Fault as soon as the frame is known to be unacceptable
     */
    protected abstract int wholeFrame(ByteBuf in);

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (failed) {
            in.skipBytes(in.readableBytes());
            return;
        }
        int start = in.readerIndex();
        try {
            for (int length = wholeFrame(in); length > 0; length = wholeFrame(in)) {
                in.skipBytes(length);
            }
        } catch (Fault e) {
            failed = true;
            throw e;
        } finally {
            // The good frames before a bad one still count.
            if (in.readerIndex() > start) {
                out.add(in.retainedSlice(start, in.readerIndex() - start));
            }
        }
    }
}
