package io.saddlebag.internal.server.stomp;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageDecoder;
import io.netty.handler.codec.stomp.LastStompContentSubframe;
import io.netty.handler.codec.stomp.StompContentSubframe;
import io.netty.handler.codec.stomp.StompHeaders;
import io.netty.handler.codec.stomp.StompHeadersSubframe;
import io.netty.handler.codec.stomp.StompSubframe;
import io.saddlebag.internal.server.net.Fault;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins a head and the pieces of its body into a {@link Frame}, within the size limit. */
final class FrameAssembler extends MessageToMessageDecoder<StompSubframe> {
    private final int maxFrameSize;
    private final List<byte[]> pieces = new ArrayList<>();
    private @Nullable StompHeadersSubframe head;
    private int bodySize;

    FrameAssembler(int maxFrameSize) {
        this.maxFrameSize = maxFrameSize;
    }

    @Override
    protected void decode(ChannelHandlerContext context, StompSubframe part, List<Object> out) {
        if (part.decoderResult().isFailure()) {
            throw Fault.malformed(
                    "The frame is malformed: " + part.decoderResult().cause().getMessage());
        }
        if (part instanceof StompHeadersSubframe opening) {
            Long length = opening.headers().getLong(StompHeaders.CONTENT_LENGTH);
            if (length == null && opening.headers().contains(StompHeaders.CONTENT_LENGTH)) {
                throw Fault.malformed("The frame is malformed: its content-length is not a number");
            }
            checkSize(length == null ? 0 : length);
            head = opening;
        } else if (part instanceof StompContentSubframe piece && head != null) {
            bodySize += piece.content().readableBytes();
            checkSize(bodySize);
            pieces.add(ByteBufUtil.getBytes(piece.content()));
            if (piece instanceof LastStompContentSubframe) {
                out.add(assemble(head));
            }
        }
    }

    private void checkSize(long size) {
        if (size > maxFrameSize) {
            head = null;
            pieces.clear();
            throw Fault.frameTooLarge(maxFrameSize);
        }
    }

    private Frame assemble(StompHeadersSubframe opening) {
        Map<String, String> headers = new LinkedHashMap<>();
        opening.headers()
                .forEach(header -> headers.putIfAbsent(
                        HeadDecoder.restore(header.getKey()), HeadDecoder.restore(header.getValue())));
        byte[] body = pieces.get(0);
        if (pieces.size() > 1) {
            body = new byte[bodySize];
            ByteBuffer whole = ByteBuffer.wrap(body);
            pieces.forEach(whole::put);
        }
        head = null;
        pieces.clear();
        bodySize = 0;
        return new Frame(opening.command(), headers, body);
    }
}
