package io.saddlebag.internal.camel;

import static io.saddlebag.internal.camel.ComponentContract.failFirstTime;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.ShutdownRoute;
import org.apache.camel.builder.AggregationStrategies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures where the component meets Camel's patterns, error handlers and shutdown. */
class ErrorHandlingTest extends OnEmbeddedBroker {
    private final AtomicInteger attempts = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneFailedPartUndoesAWholeSplit(boolean parallel) throws Exception {
        app.routes(r -> r.from("broker:work?transacted=true")
                .split(r.body().tokenize(","))
                .parallelProcessing(parallel)
                .stopOnException()
                .multicast()
                .parallelProcessing(parallel)
                .to("broker:left", "broker:right")
                .end()
                .filter(r.body().isEqualTo("b"))
                .process(exchange -> failFirstTime(attempts)));
        template.sendBody("broker:work", "a,b,c,d");
        awaitEmpty("work");
        assertThat(bodies("left")).containsExactlyInAnyOrder("a", "b", "c", "d");
        assertThat(bodies("right")).containsExactlyInAnyOrder("a", "b", "c", "d");
    }

    @Test
    void camelsRedeliveriesHappenWithinEachDeliveryAndAnUnhandledClauseIsUndone() throws Exception {
        app.routes(r -> {
            r.onException(IOException.class)
                    .maximumRedeliveries(1)
                    .redeliveryDelay(0)
                    .logExhausted(false)
                    .to("broker:errors");
            r.from("broker:work?transacted=true")
                    .process(exchange -> attempts.incrementAndGet())
                    .process(exchange -> {
                        attempts.addAndGet(100);
                        throw new IOException("no stock");
                    });
        });
        template.sendBody("broker:work", "body");
        assertThat(deadLetter("work").exception().orElseThrow()).contains("no stock");
        assertThat(attempts).hasValue(3 + 6 * 100);
        assertThat(size("errors")).isZero();
    }

    @Test
    void anAggregateIsSentAfterItsFirstExchangeHasCommitted() throws Exception {
        app.routes(r -> r.from("broker:work?transacted=true")
                .aggregate(r.constant(1), AggregationStrategies.string("+"))
                .completionSize(2)
                .to("broker:out"));
        template.sendBody("broker:work", "a");
        template.sendBody("broker:work", "b");
        awaitEmpty("work");
        // Camel sends it from the aggregator's own thread.
        App.eventually().untilAsserted(() -> assertThat(bodies("out")).containsExactly("a+b"));
    }

    @Test
    void anAggregateIsSentThoughItsFirstExchangeWasRolledBack() throws Exception {
        app.routes(r -> r.from("broker:work?transacted=true")
                .aggregate(r.constant(1), AggregationStrategies.string("+"))
                .completionSize(2)
                .to("broker:out")
                .end()
                .process(exchange -> failFirstTime(attempts)));
        template.sendBody("broker:work", "a");
        awaitEmpty("work");
        App.eventually().untilAsserted(() -> assertThat(bodies("out")).containsExactly("a+a"));
    }

    /** Runs the test's steps while Camel, stopping, waits for an exchange of another route. */
    private void whileStopping(Runnable steps) throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        app.routes(r -> r.from("broker:slow").process(exchange -> {
            entered.countDown();
            release.await();
        }));
        template.sendBody("broker:slow", "body");
        entered.await();
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(app.context::stop);
        try {
            App.eventually().until(app.context::isStopping);
            steps.run();
        } finally {
            release.countDown();
            stopped.get();
        }
    }

    @Test
    void aDeferredRouteDoesNotSpinOnAFailureDuringTheShutdown() throws Exception {
        app.routes(r -> r.from("broker:work?errorHandlerLoggingLevel=OFF")
                .shutdownRoute(ShutdownRoute.Defer)
                .errorHandler(r.noErrorHandler())
                .process(exchange -> attempts.incrementAndGet())
                .throwException(new IOException("no stock")));
        whileStopping(() -> {
            try (var jms = factory.createContext()) {
                jms.createProducer().send(jms.createQueue("work"), "body");
            }
            App.eventually().until(() -> attempts.get() > 0);
        });
        assertThat(attempts).hasValue(1);
        assertThat(bodies("work")).containsExactly("body");
    }

    @Test
    void aDeferredRouteStillAnswersWithItsExceptionDuringTheShutdown() throws Exception {
        app.routes(r -> r.from("broker:work?transferException=true&errorHandlerLoggingLevel=OFF")
                .shutdownRoute(ShutdownRoute.Defer)
                .errorHandler(r.noErrorHandler())
                .throwException(new IOException("no stock")));
        whileStopping(() -> {
            try (var jms = factory.createContext()) {
                var answers = jms.createQueue("answers");
                jms.createProducer().setJMSReplyTo(answers).send(jms.createQueue("work"), "body");
                assertThat(jms.createConsumer(answers).receive(20_000)).isNotNull();
            }
        });
        assertThat(size("work")).isZero();
    }
}
