package io.saddlebag.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A STOMP client that writes exactly the bytes that it is given, so that it can also misbehave. */
public final class StompSocket implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;
    private int receipts;

    /** Headers are as they were on the wire, escapes included. */
    public record Frame(String command, Map<String, String> headers, String body) {
        public String header(String name) {
            return headers.get(name);
        }
    }

    public StompSocket(int port) throws IOException {
        this(new Socket(InetAddress.getLoopbackAddress(), port));
    }

    public StompSocket(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout((int) TestServer.PATIENCE.toMillis());
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** Logs in with version 1.2, unless the headers say otherwise. */
    @CanIgnoreReturnValue
    public StompSocket connect(String... headers) throws IOException {
        write("CONNECT", "", plus(headers, "accept-version:1.2"));
        expect("CONNECTED");
        return this;
    }

    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    public void write(String command, String body, String... headers) throws IOException {
        write((command + "\n" + Stream.of(headers).map(header -> header + "\n").collect(Collectors.joining()) + "\n"
                        + body + "\0")
                .getBytes(StandardCharsets.UTF_8));
    }

    /** Writes a frame and reads its receipt, which must come next. */
    public void call(String command, String body, String... headers) throws IOException {
        String receipt = "r" + ++receipts;
        write(command, body, plus(headers, "receipt:" + receipt));
        assertThat(expect("RECEIPT").header("receipt-id")).isEqualTo(receipt);
    }

    public void send(String destination, String body, String... headers) throws IOException {
        call("SEND", body, plus(headers, "destination:" + destination));
    }

    public void subscribe(String destination, String... headers) throws IOException {
        call("SUBSCRIBE", "", plus(headers, "destination:" + destination, "id:" + destination));
    }

    public void acknowledge(Frame message, String... headers) throws IOException {
        write("ACK", "", plus(headers, "id:" + message.header("ack")));
    }

    private static String[] plus(String[] headers, String... more) {
        return Stream.concat(Stream.of(headers), Stream.of(more)).toArray(String[]::new);
    }

    public Frame message() throws IOException {
        return expect("MESSAGE");
    }

    @CanIgnoreReturnValue
    public Frame expect(String command) throws IOException {
        Frame frame = read();
        assertThat(frame.command()).as(frame.toString()).isEqualTo(command);
        return frame;
    }

    /** The text of the ERROR that must come next, and be the last thing on the socket. */
    public String lastError() throws IOException {
        Frame error = expect("ERROR");
        assertThat(nextByte()).isEqualTo(-1);
        return error.body();
    }

    public int nextByte() throws IOException {
        return in.read();
    }

    public Frame read() throws IOException {
        String command;
        do {
            command = until('\n');
        } while (command.isEmpty());
        Map<String, String> headers = new LinkedHashMap<>();
        for (String line = until('\n'); !line.isEmpty(); line = until('\n')) {
            String[] sides = line.split(":", 2);
            headers.putIfAbsent(sides[0], sides[1]);
        }
        byte[] counted = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
        return new Frame(command, headers, new String(counted, StandardCharsets.UTF_8) + until(0));
    }

    private String until(int end) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.read(); next != end; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The broker closed the connection");
            }
            bytes.write(next);
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
