package io.saddlebag.internal.server.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DirectWriteTest {
    private final Random random = new Random(3);
    private SocketChannel socket;
    private Socket client;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            socket = SocketChannel.open(new InetSocketAddress(server.getInetAddress(), server.getLocalPort()));
            socket.configureBlocking(false);
            client = server.accept();
        }
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
        client.close();
    }

    private ByteBuf frame(ByteArrayOutputStream all) {
        byte[] bytes = new byte[1 + random.nextInt(20_000)];
        random.nextBytes(bytes);
        all.writeBytes(bytes);
        return Unpooled.buffer().writeBytes(bytes);
    }

    @Test
    void whatAFullSocketLeavesFollowsOnWhatItTook() throws IOException {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        DirectWrite direct = new DirectWrite(socket);
        List<ByteBuf> frames = List.of(frame(sent), frame(sent), frame(sent));
        while (direct.write(List.copyOf(frames))) {
            assertThat(frames).allMatch(frame -> frame.refCnt() == 0);
            frames = List.of(frame(sent), frame(sent), frame(sent));
        }
        socket.shutdownOutput();

        ByteArrayOutputStream received = new ByteArrayOutputStream();
        client.getInputStream().transferTo(received);
        frames.forEach(frame -> received.writeBytes(ByteBufUtil.getBytes(frame)));
        assertThat(received.toByteArray()).isEqualTo(sent.toByteArray());
    }

    @Test
    void framesThatNeedAnEncoderOrMeetAClosedSocketAreLeftWhole() throws IOException {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        ByteBuf frame = frame(sent);
        DirectWrite direct = new DirectWrite(socket);

        assertThat(direct.write(List.of(frame, "not bytes"))).isFalse();
        socket.close();
        assertThat(direct.write(List.of(frame))).isFalse();

        assertThat(ByteBufUtil.getBytes(frame)).isEqualTo(sent.toByteArray());
        assertThat(client.getInputStream().read()).isEqualTo(-1);
    }
}
