package io.saddlebag.benchmarks.workload;

import io.saddlebag.benchmarks.broker.RunningBroker;
import io.saddlebag.benchmarks.child.Bodies;
import io.saddlebag.benchmarks.child.Child;
import io.saddlebag.benchmarks.child.Ledger;
import io.saddlebag.benchmarks.child.WarmUp;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Round trips, one at a time. */
final class Latency {
    private static final int MOST_SAMPLES = 1 << 23;
    private static final int BARE_SAMPLES = 40_000;

    private Latency() {}

    /** A listener answers, while the requester blocks in receive. */
    static void requestAndReply() throws Exception {
        RunningBroker broker = Lane.QUEUE.startBroker();
        Ledger requests = new Ledger(Ledger.PLENTY);
        Ledger replies = new Ledger(Ledger.PLENTY);
        answer(Lane.QUEUE.session(broker.connect()), requests);
        Session session = Lane.QUEUE.session(broker.connect());
        MessageProducer ask = Lane.QUEUE.producer(session, session.createQueue("requests"));
        MessageConsumer inbox = session.createConsumer(session.createQueue("replies"));
        Bodies bodies = new Bodies();

        long[] nanos = new long[MOST_SAMPLES];
        AtomicBoolean warm = new AtomicBoolean();
        AtomicBoolean stop = new AtomicBoolean();
        Child.spawn(() -> {
            WarmUp.await();
            warm.set(true);
            Thread.sleep(Child.number("measure"));
            stop.set(true);
        });
        int samples = 0;
        long id = 0;
        for (; !stop.get() && samples < nanos.length; id++) {
            long start = System.nanoTime();
            ask.send(bodies.message(session, id));
            Message reply = inbox.receive(10_000);
            Child.check(reply != null && replies.record(bodies.idOf(reply)) == id, "no reply, or the wrong one");
            nanos[samples] = System.nanoTime() - start;
            if (warm.get()) {
                samples++;
            }
        }
        report(Arrays.copyOf(nanos, samples));
        requests.verify(id);
        replies.verify(id);
    }

    /** The same between two threads that block, with no broker. The first half of the samples is the warm-up. */
    static void bareRoundTrip() throws InterruptedException {
        BlockingQueue<long[]> there = new ArrayBlockingQueue<>(1);
        BlockingQueue<long[]> back = new ArrayBlockingQueue<>(1);
        Child.spawn(() -> {
            for (int i = 0; i < BARE_SAMPLES; i++) {
                back.put(there.take());
            }
        });
        long[] nanos = new long[BARE_SAMPLES];
        for (int i = 0; i < nanos.length; i++) {
            long start = System.nanoTime();
            there.put(nanos);
            back.take();
            nanos[i] = System.nanoTime() - start;
        }
        report(Arrays.copyOfRange(nanos, BARE_SAMPLES / 2, BARE_SAMPLES));
    }

    private static void answer(Session session, Ledger requests) throws JMSException {
        Bodies bodies = new Bodies();
        MessageProducer producer = Lane.QUEUE.producer(session, session.createQueue("replies"));
        session.createConsumer(session.createQueue("requests"))
                .setMessageListener(request -> Child.guard(
                        () -> producer.send(bodies.message(session, requests.record(bodies.idOf(request))))));
    }

    private static void report(long[] nanos) {
        Arrays.sort(nanos);
        Child.report("p50-us", nanos[nanos.length / 2] / 1e3);
        Child.report("p99-us", nanos[(int) (nanos.length * 0.99)] / 1e3);
    }
}
