package io.saddlebag.internal.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;
import java.nio.charset.StandardCharsets;

/** Makes a WebSocket look like a stream of bytes. Each write becomes one WebSocket message. */
@SuppressWarnings("FutureReturnValueIgnored") // Writes report through their promises.
final class WebSocketBytes extends ChannelDuplexHandler {
    private final boolean preferText;

    WebSocketBytes(boolean preferText) {
        this.preferText = preferText;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof CloseWebSocketFrame close) {
            context.writeAndFlush(close).addListener(ChannelFutureListener.CLOSE);
        } else if (message instanceof PingWebSocketFrame ping
                && context.channel().isWritable()) {
            context.writeAndFlush(new PongWebSocketFrame(ping.content()));
        } else if (message instanceof WebSocketFrame data
                && !(data instanceof PingWebSocketFrame || data instanceof PongWebSocketFrame)) {
            context.fireChannelRead(data.content());
        } else {
            ReferenceCountUtil.release(message);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf bytes && bytes.isReadable()) {
            boolean text = preferText && ByteBufUtil.isText(bytes, StandardCharsets.UTF_8);
            context.write(text ? new TextWebSocketFrame(bytes) : new BinaryWebSocketFrame(bytes), promise);
        } else {
            context.write(message, promise);
        }
    }
}
