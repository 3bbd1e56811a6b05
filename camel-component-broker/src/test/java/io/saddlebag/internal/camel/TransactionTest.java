package io.saddlebag.internal.camel;

import static io.saddlebag.internal.camel.ComponentContract.failFirstTime;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionTest extends OnEmbeddedBroker {
    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void sendsAreUnseenUntilTheCommitWhereverTheyAreMade() throws Exception {
        List<Long> seenInside = new CopyOnWriteArrayList<>();
        app.routes(r -> r.from("broker:work?transacted=true&clientId=consumer")
                .errorHandler(r.noErrorHandler())
                .removeProperties("*")
                .to("broker:out")
                .process(exchange -> template.sendBody("broker:out", "from a bean"))
                .threads(1)
                .toD("broker:${body}")
                .process(exchange -> seenInside.add(size("out")))
                .process(exchange -> failFirstTime(attempts)));
        template.sendBody("broker:work", "out");
        awaitEmpty("work");
        assertThat(seenInside).containsExactly(0L, 0L);
        assertThat(bodies("out")).containsExactly("out", "from a bean", "out");
    }

    @Test
    void withoutATransactionEarlierSendsStand() throws Exception {
        app.routes(r -> r.from("broker:work")
                .errorHandler(r.noErrorHandler())
                .to("broker:out")
                .process(exchange -> failFirstTime(attempts)));
        template.sendBody("broker:work", "body");
        awaitEmpty("work");
        assertThat(size("out")).isEqualTo(2);
    }

    @Test
    void markingRollbackOnlyRollsBack() throws Exception {
        app.routes(r -> r.from("broker:work?transacted=true").to("broker:out").markRollbackOnly());
        template.sendBody("broker:work", "body");
        assertThat(deadLetter("work").exception().orElseThrow()).contains("RollbackExchangeException");
        assertThat(size("out")).isZero();
    }

    @Test
    void aDeadLetterChannelCommits() throws Exception {
        app.routes(r -> r.from("broker:work?transacted=true")
                .errorHandler(r.deadLetterChannel("broker:errors").useOriginalMessage())
                .transform(r.constant("changed"))
                .throwException(new IOException("expected")));
        template.sendBodyAndHeader("broker:work", "original", "customer", "c7");
        awaitEmpty("work");
        assertThat(bodies("errors")).containsExactly("original");
        assertThat(messages("errors").get(0).properties()).containsEntry("customer", "c7");
    }

    @Test
    void aWireTapThatOutlivesItsExchangeSendsOnlyIfThatCommitted() throws Exception {
        CountDownLatch ended = new CountDownLatch(1);
        CountDownLatch tapped = new CountDownLatch(2);
        app.routes(r -> {
            r.from("broker:work?transacted=true")
                    .errorHandler(r.noErrorHandler())
                    .wireTap("direct:tap")
                    .process(exchange -> failFirstTime(attempts));
            r.from("direct:tap")
                    .process(exchange -> ended.await())
                    .doTry()
                    .to("broker:out")
                    .doCatch(JMSException.class)
                    .end()
                    .process(exchange -> tapped.countDown());
        });
        template.sendBody("broker:work", "body");
        awaitEmpty("work");
        ended.countDown();
        tapped.await();
        assertThat(bodies("out")).containsExactly("body");
    }

    @Test
    void aPolledMessageWaitsForTheCommit() throws Exception {
        app.routes(r -> r.from("broker:work?transacted=true")
                .errorHandler(r.noErrorHandler())
                .pollEnrich("broker:extra", 60_000)
                .to("broker:out")
                .process(exchange -> failFirstTime(attempts)));
        template.sendBody("broker:extra", "extra");
        template.sendBody("broker:work", "body");
        awaitEmpty("work");
        assertThat(bodies("out")).containsExactly("extra");
        assertThat(size("extra")).isZero();
    }

    @Nested
    class BesideADatabase {
        private final DriverManagerDataSource database =
                new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        private final JdbcTemplate sql = new JdbcTemplate(database);
        private final DataSourceTransactionManager manager = new DataSourceTransactionManager(database);
        private final List<Long> sentAtDatabaseCommit = new CopyOnWriteArrayList<>();

        @BeforeEach
        void createTable() {
            sql.execute("create table orders (id int)");
            app.context.getRegistry().bind("manager", manager);
            app.context.getRegistry().bind("policy", new SpringTransactionPolicy(manager));
        }

        private void insertAndSend() {
            sql.update("insert into orders values (1)");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    sentAtDatabaseCommit.add(size("out"));
                }
            });
            template.sendBody("broker:out?transacted=true", "order");
        }

        private void assertDoneOnceWithTheDatabaseFirst() {
            assertThat(sql.queryForList("select id from orders", Integer.class)).containsExactly(1);
            assertThat(sentAtDatabaseCommit).containsExactly(0L);
            assertThat(bodies("out")).containsExactly("order");
        }

        @Test
        void theDatabaseCommitsFirstInATransactedRoute() throws Exception {
            app.routes(r -> r.from("broker:work?transacted=true")
                    .transacted("policy")
                    .process(exchange -> insertAndSend())
                    .process(exchange -> failFirstTime(attempts)));
            template.sendBody("broker:work", "body");
            awaitEmpty("work");
            assertDoneOnceWithTheDatabaseFirst();
        }

        @Test
        void theDatabaseCommitsFirstUnderTheEndpointsManager() throws Exception {
            app.routes(r -> r.from("broker:work?transactionManager=#manager")
                    .errorHandler(r.noErrorHandler())
                    .process(exchange -> insertAndSend())
                    .process(exchange -> failFirstTime(attempts)));
            template.sendBody("broker:work", "body");
            awaitEmpty("work");
            assertDoneOnceWithTheDatabaseFirst();
        }

        @Test
        void aTransactedProducerFollowsTheCallersTransaction() {
            new TransactionTemplate(manager).executeWithoutResult(status -> {
                insertAndSend();
                status.setRollbackOnly();
            });
            new TransactionTemplate(manager).executeWithoutResult(status -> insertAndSend());
            assertDoneOnceWithTheDatabaseFirst();
        }
    }
}
