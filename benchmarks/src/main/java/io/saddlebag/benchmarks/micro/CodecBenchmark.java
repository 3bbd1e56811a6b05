package io.saddlebag.benchmarks.micro;

import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.store.codec.EnvelopeCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A message to and from the bytes that a store keeps. */
@State(Scope.Thread)
public class CodecBenchmark {
    private Envelope message = Samples.order();
    private byte[] encoded = EnvelopeCodec.encode(message);

    @Benchmark
    public byte[] encode() {
        return EnvelopeCodec.encode(message);
    }

    @Benchmark
    public Envelope decode() {
        return EnvelopeCodec.decode(encoded);
    }
}
