package io.saddlebag.internal.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a plain socket on the caller's thread, since waking the event loop costs more than a small write. The event
 * loop must have nothing left to write to that socket.
 */
final class DirectWrite {
    private final SocketChannel socket;

    DirectWrite(SocketChannel socket) {
        this.socket = socket;
    }

    /** Null if bytes must pass the pipeline, as they must for TLS, WebSocket and a tunnel. */
    static @Nullable DirectWrite to(Channel channel, CheckedConnector endpoint) {
        return channel instanceof NioSocketChannel plain && !endpoint.isTls() && !endpoint.isWebSocket()
                ? new DirectWrite((SocketChannel) plain.unsafe().ch())
                : null;
    }

    /** Returns whether the socket took all, and then releases the frames. Otherwise what is left of them is unread. */
    boolean write(List<Object> frames) {
        ByteBuffer[] parts = new ByteBuffer[frames.size()];
        long left = 0;
        for (int i = 0; i < parts.length; i++) {
            if (!(frames.get(i) instanceof ByteBuf bytes)) {
                return false;
            }
            parts[i] = bytes.nioBuffer();
            left += bytes.readableBytes();
        }
        try {
            left -= socket.write(parts);
        } catch (IOException e) {
            return false; // The event loop meets the same failure, and deals with it.
        }
        for (int i = 0; i < parts.length; i++) {
            ByteBuf bytes = (ByteBuf) frames.get(i);
            if (left == 0) {
                bytes.release();
            } else {
                bytes.skipBytes(bytes.readableBytes() - parts[i].remaining());
            }
        }
        return left == 0;
    }
}
