package io.saddlebag.internal.camel.marker;

import static io.saddlebag.internal.camel.marker.Bank.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.saddlebag.internal.camel.marker.Bank.Site;
import io.saddlebag.internal.camel.marker.Wire.Step;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.camel.health.HealthCheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Moves numbered payments from a queue into a table with no unique key, and on to a second queue. */
@Tag("slow")
class ExactlyOnceTest {
    private static final Setup ON_POSTGRES = new Setup(Database.POSTGRES, Setup.Manager.JDBC, false);
    private static final int HALTED = 9;

    @TempDir
    Path directory;

    private int sent;

    /** A thread that is held at a step. */
    private static final class Stop implements AutoCloseable {
        private final CountDownLatch reached = new CountDownLatch(1);
        private final CountDownLatch released = new CountDownLatch(1);

        Stop(Bank bank, Step step) {
            bank.wire.once(step, () -> {
                reached.countDown();
                released.await();
            });
        }

        void await() throws InterruptedException {
            assertThat(reached.await(30, SECONDS)).as("the step was reached").isTrue();
        }

        @Override
        public void close() {
            released.countDown();
        }
    }

    private void pay(Bank bank) {
        bank.send("payments", ++sent);
    }

    private Integer[] all() {
        return IntStream.rangeClosed(1, sent).boxed().toArray(Integer[]::new);
    }

    /** Finishes what the last run left, and holds the application at this step of a new payment. */
    private Stop runUntil(Step step, Bank bank) throws Exception {
        bank.startPaying().awaitQueue("paid", all());
        Stop stop = new Stop(bank, step);
        pay(bank);
        if (step == Step.BROKER_COMMIT) {
            // The route does not wait for this step, so there is no thread to hold.
            bank.awaitQueue("paid", all());
        } else {
            stop.await();
        }
        return stop;
    }

    private void killAt(List<Step> steps, Site site, boolean exactlyOnce) throws Exception {
        for (Step step : steps) {
            try (Bank bank = new Bank(site, exactlyOnce);
                    Stop unused = runUntil(step, bank)) {
                bank.kill();
            }
        }
    }

    private void assertEachOnce(Bank bank, Site site) {
        bank.awaitQueue("paid", all());
        bank.awaitNoDoubt();
        bank.awaitQueue("payments");
        bank.awaitQueue("DLQ.payments");
        assertThat(site.rows()).containsExactlyInAnyOrder(all());
    }

    /** Each step starts an application, so the normal build leaves the other setups to {@link DatabaseTransactionTest}. */
    static List<Setup> setups() {
        return Setup.FULL ? Setup.all() : List.of(ON_POSTGRES);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aStopAtEveryStepLeavesEachPaymentOnce(Setup setup) throws Exception {
        Site site = Site.create(setup, directory);
        killAt(List.of(Step.values()), site, true);
        try (Bank bank = new Bank(site, true).startPaying()) {
            assertEachOnce(bank, site);
            eventually(() -> assertThat(site.markers()).isZero());
        }
    }

    /** Run in a JVM of its own, which halts at a step of one payment. */
    static final class Doomed {
        public static void main(String[] args) throws Exception {
            ExactlyOnceTest test = new ExactlyOnceTest();
            test.sent = Integer.parseInt(args[2]);
            Bank bank = new Bank(new Site(ON_POSTGRES, args[0], "", Path.of(args[1])), true);
            Stop unused = test.runUntil(List.of(Step.values()).get(test.sent), bank);
            Runtime.getRuntime().halt(HALTED);
        }
    }

    @Test
    @Tag("full")
    void aProcessThatHaltsAtEveryStepLeavesEachPaymentOnce() throws Exception {
        Site site = Site.create(ON_POSTGRES, directory.resolve("data"));
        Path log = directory.resolve("log");
        for (; sent < Step.values().length; sent++) {
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Doomed.class.getName(),
                            site.url(),
                            site.directory().toString(),
                            Integer.toString(sent))
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                assertThat(process.waitFor(120, SECONDS) && process.exitValue() == HALTED)
                        .as(Files.readString(log))
                        .isTrue();
            } finally {
                process.destroyForcibly();
            }
        }
        try (Bank bank = new Bank(site, true).startPaying()) {
            assertEachOnce(bank, site);
        }
    }

    @Test
    void withoutTheSettingTheSameStopsRepeatAPayment() throws Exception {
        Site site = Site.create(ON_POSTGRES, directory);
        killAt(List.of(Step.WORK, Step.PREPARE, Step.DATABASE_COMMIT, Step.BROKER_COMMIT), site, false);
        assertThat(site.rows()).containsExactlyInAnyOrder(1, 2, 3, 3, 4);
    }

    /** The old run has lost its store, but goes on with its database transaction. */
    @ParameterizedTest
    @MethodSource("setups")
    void aRunThatIsFrozenAtEachStepAndWakesAfterRecoveryChangesNothing(Setup setup) throws Exception {
        Site site = Site.create(setup, directory);
        for (Step step : Setup.FULL ? List.of(Step.values()) : List.of(Step.MARKER, Step.PREPARE)) {
            try (Bank old = new Bank(site, true);
                    Stop frozen = runUntil(step, old)) {
                old.crashBroker();
                try (Bank next = new Bank(site, true).startPaying()) {
                    int held = sent;
                    pay(next);
                    eventually(() -> assertThat(next.queue("paid")).contains(sent));
                    if (step == Step.PREPARE) {
                        eventually(() -> assertThat(next.health().getMessage().orElse(""))
                                .contains("No answer yet"));
                        assertThat(next.health().getState()).isEqualTo(HealthCheck.State.DOWN);
                        assertThat(next.queue("paid")).doesNotContain(held);
                    } else {
                        next.awaitQueue("paid", all());
                    }
                    frozen.close();
                    old.camel.stop();
                    assertEachOnce(next, site);
                }
            }
        }
    }

    @Test
    void whileTheDatabaseIsDownItsMessagesWaitAndTheRestFlow() throws Exception {
        Site site = Site.create(Setup.QUICK, directory);
        killAt(List.of(Step.DATABASE_COMMIT), site, true);
        try (Bank bank = new Bank(site, false)) {
            bank.component.setTransactionManager(null);
            bank.wire.cut = true;
            bank.start(routes -> {
                routes.from("broker:payments?transactionDataSource=#database")
                        .process(exchange -> bank.store(exchange.getMessage().getBody(Integer.class)))
                        .to("broker:paid");
                routes.from("broker:news").to("broker:read");
            });
            pay(bank);
            bank.send("news", 7);
            bank.awaitQueue("read", 7);
            eventually(() -> assertThat(bank.health().getMessage().orElse(""))
                    .contains("transactionDataSource", "The connection broke"));
            assertThat(bank.inDoubt()).isEqualTo(1);
            bank.awaitQueue("paid");

            bank.wire.cut = false;
            assertEachOnce(bank, site);
            eventually(() -> assertThat(bank.health().getState()).isEqualTo(HealthCheck.State.UP));

            bank.wire.cut = true;
            pay(bank);
            eventually(() -> assertThat(bank.health().getState()).isEqualTo(HealthCheck.State.DOWN));
            bank.wire.cut = false;
            assertEachOnce(bank, site);
        }
    }

    @Test
    void aMessageThatOnlyWaitedForTheDatabaseHasSpentNoAttempt() throws Exception {
        try (Bank bank = new Bank(Site.create(Setup.QUICK, directory), true)) {
            bank.wire.cut = true;
            bank.startPaying();
            pay(bank);
            eventually(() ->
                    assertThat(bank.broker.admin().consumers()).anyMatch(consumer -> consumer.inFlightCount() == 1));

            bank.camel.stop();

            try (JMSContext jms = bank.broker.connectionFactory().createContext()) {
                Message waited = jms.createConsumer(jms.createQueue("payments")).receiveNoWait();
                assertThat(waited.getIntProperty("JMSXDeliveryCount")).isOne();
            }
        }
    }

    @Test
    void brokersThatShareTheTableLeaveEachOthersMarkers() throws Exception {
        Site site = Site.create(Setup.QUICK, directory.resolve("one"));
        killAt(List.of(Step.DATABASE_COMMIT), site, true);
        Site neighbour = new Site(site.setup(), site.url(), "", directory.resolve("other"));
        try (Bank other = new Bank(neighbour, true).start();
                Stop cleaning = new Stop(other, Step.CLEAN_UP)) {
            other.transaction().executeWithoutResult(status -> other.send("news", 7));
            cleaning.await();
            cleaning.close();
            eventually(() -> assertThat(site.markers()).isEqualTo(1));
        }
        try (Bank bank = new Bank(site, true).startPaying()) {
            assertEachOnce(bank, site);
        }
    }

    @Test
    void anotherDatabaseIsNotAsked() throws Exception {
        Site site = Site.create(Setup.QUICK, directory);
        killAt(List.of(Step.DATABASE_COMMIT), site, true);
        Site elsewhere = Site.create(Setup.QUICK, directory);
        try (Bank bank = new Bank(elsewhere, true).start();
                Stop cleaning = new Stop(bank, Step.CLEAN_UP)) {
            bank.transaction().executeWithoutResult(status -> bank.send("news", 7));
            cleaning.await();
            assertThat(bank.inDoubt()).isEqualTo(1);
        }
        try (Bank bank = new Bank(site, true).startPaying()) {
            assertEachOnce(bank, site);
        }
    }
}
