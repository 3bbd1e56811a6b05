package io.saddlebag.internal.server.stomp;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.stomp.StompFrame;
import io.netty.handler.codec.stomp.StompSubframeEncoder;

/** Netty's encoder, which writes 1.2, with the escapes taken out again that an older client would not understand. */
final class FrameEncoder extends StompSubframeEncoder {
    private volatile Version version = Version.V1_0;

    void speak(Version agreed) {
        version = agreed;
    }

    @Override
    protected Object convertFullFrame(StompFrame frame, ByteBuf encoded) {
        if (version == Version.V1_2) {
            return encoded;
        }
        // In place, as the frame only shrinks.
        int headEnd = encoded.writerIndex() - frame.content().readableBytes() - 1;
        int to = encoded.readerIndex();
        boolean inValue = false;
        for (int from = to; from < headEnd; from++) {
            byte next = encoded.getByte(from);
            inValue = next != '\n' && (inValue || next == ':');
            if (next == '\\') {
                next = encoded.getByte(++from);
                if (version == Version.V1_0 && (next == '\\' || (next == 'c' && inValue))) {
                    next = next == 'c' ? (byte) ':' : next;
                } else if (version == Version.V1_1 && next == 'r') {
                    next = '\r';
                } else {
                    encoded.setByte(to++, '\\');
                }
            }
            encoded.setByte(to++, next);
        }
        return to == headEnd
                ? encoded
                : encoded.writerIndex(to)
                        .writeBytes(
                                frame.content(),
                                frame.content().readerIndex(),
                                frame.content().readableBytes())
                        .writeByte(0);
    }
}
