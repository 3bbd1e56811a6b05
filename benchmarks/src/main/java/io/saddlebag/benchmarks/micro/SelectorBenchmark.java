package io.saddlebag.benchmarks.micro;

import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.internal.message.Envelope;
import io.saddlebag.internal.selector.Selector;
import io.saddlebag.internal.selector.Selectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Compiling a selector, and trying one on a message that it matches. */
@State(Scope.Thread)
public class SelectorBenchmark {
    private static final String COMPOUND = "region IN ('north', 'east') AND quantity * price > 1000 AND NOT urgent";

    private Envelope message = Samples.order();
    private Selector equality = Selectors.compile("quantity = 12");
    private Selector like = Selectors.compile("customer LIKE 'retail-%-osl_'");
    private Selector compound = Selectors.compile(COMPOUND);

    @Setup
    public void checkThatAllMatch() {
        Child.check(equality() && like() && compound(), "a selector stops early, so it would look too fast");
    }

    @Benchmark
    public Selector compile() {
        return Selectors.compile(COMPOUND);
    }

    @Benchmark
    public boolean equality() {
        return equality.matches(message, 1);
    }

    @Benchmark
    public boolean like() {
        return like.matches(message, 1);
    }

    @Benchmark
    public boolean compound() {
        return compound.matches(message, 1);
    }
}
