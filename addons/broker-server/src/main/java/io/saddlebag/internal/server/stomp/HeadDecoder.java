package io.saddlebag.internal.server.stomp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.stomp.LastStompContentSubframe;
import io.netty.handler.codec.stomp.StompSubframeDecoder;
import io.saddlebag.internal.server.net.Fault;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/**
 * Netty's decoder, made to pass headers through whole. Left alone, it reads every version as 1.2, refuses a colon in a
 * value, and garbles four-byte UTF-8. So each head is percent-encoded before it sees it, and {@link #restore} undoes
 * that afterwards.
 */
final class HeadDecoder extends StompSubframeDecoder {
    /** Emitted for line ends between frames. */
    static final Object HEART_BEAT = new Object();

    private static final int MAX_HEAD_BYTES = 64 << 10;
    private static final int MAX_HEADERS = 1000;
    private static final int CHUNK_BYTES = 64 << 10;

    private boolean inBody;
    private int scanned;

    HeadDecoder() {
        super(3 * MAX_HEAD_BYTES, CHUNK_BYTES, MAX_HEADERS, true);
    }

    static String restore(CharSequence encoded) {
        return URLDecoder.decode(encoded.toString(), StandardCharsets.UTF_8);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Exception {
        if (inBody) {
            super.decode(context, in, out);
        } else if (isLineEnd(in.getByte(in.readerIndex()))) {
            while (actualReadableBytes() > 0 && isLineEnd(in.getByte(in.readerIndex()))) {
                in.skipBytes(1);
            }
            checkpoint();
            out.add(HEART_BEAT);
            return;
        } else {
            super.decode(context, protectHead(in), out);
        }
        inBody = out.isEmpty() || !(out.get(out.size() - 1) instanceof LastStompContentSubframe);
    }

    private static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    /** Takes the head and one byte more, which Netty reads at once if the body is empty. */
    private ByteBuf protectHead(ByteBuf in) {
        int length = headLength(in);
        byte following = in.getByte(in.readerIndex() + length);
        scanned = 0;
        ByteBuf head = Unpooled.buffer(length + 16);
        boolean inValue = false;
        for (int i = 0; i < length; i++) {
            byte next = in.readByte();
            if (next < 0 || next == '%' || next == '+' || next == '\\' || (next == ':' && inValue)) {
                head.writeByte('%').writeCharSequence(HexFormat.of().toHexDigits(next), StandardCharsets.US_ASCII);
            } else {
                head.writeByte(next);
            }
            inValue = next != '\n' && (inValue || next == ':');
        }
        in.skipBytes(1);
        return head.writeByte(following);
    }

    /** Reading past the input ends the call, and it is made again when there is more. */
    private int headLength(ByteBuf in) {
        int start = in.readerIndex();
        for (; scanned < MAX_HEAD_BYTES; scanned++) {
            int at = start + scanned;
            byte next = in.getByte(at);
            if (next == 0 || (scanned == 0 && !Character.isLetter(next))) {
                throw Fault.malformed(
                        "This is not a STOMP frame: a command, headers and an empty line must come first");
            }
            if (next == '\n' && scanned > 1 && in.getByte(in.getByte(at - 1) == '\r' ? at - 2 : at - 1) == '\n') {
                return scanned + 1;
            }
        }
        throw new Fault(Fault.Kind.TOO_LARGE, "A frame's headers are larger than " + MAX_HEAD_BYTES + " bytes");
    }
}
