package io.saddlebag.internal.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saddlebag.admin.MessageView;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.engine.DefaultHeadersMapFactory;
import org.apache.camel.spi.BrowsableEndpoint;
import org.apache.camel.support.DefaultHeaderFilterStrategy;
import org.apache.camel.support.DefaultMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.support.converter.SimpleMessageConverter;

/** Bodies and headers, with camel-jms on the same broker as the reference. */
class MappingTest extends OnEmbeddedBroker {
    @BeforeEach
    void addCamelJms() {
        app.context.addComponent("jms", JmsComponent.jmsComponent(factory));
    }

    private static Map<String, Object> headers() {
        Map<String, Object> headers = new HashMap<>(Map.of(
                "text",
                "a",
                "int",
                1,
                "long",
                2L,
                "flag",
                true,
                "double",
                0.5,
                "decimal",
                new BigDecimal("1.50"),
                "big",
                BigInteger.TEN,
                "date",
                Date.from(Instant.EPOCH),
                "characters",
                CharBuffer.wrap("b")));
        headers.putAll(Map.of(
                "list",
                List.of(1),
                "bytes",
                new byte[1],
                "uuid",
                new UUID(1, 2),
                "a.b-c",
                "dotted",
                "CamelSecret",
                "no",
                "camelToo",
                "no"));
        headers.putAll(Map.of(
                "JMSType",
                "t",
                "JMSCorrelationID",
                "c",
                "JMSXGroupID",
                "g",
                "JMSMessageID",
                "ID:no",
                "JMSXAppID",
                "no",
                "JMSReplyTo",
                "no"));
        headers.put("nothing", null);
        return headers;
    }

    private static List<Object> essence(MessageView message) {
        return Arrays.asList(
                message.bodyKind(),
                message.body().map(body -> body instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : body),
                message.properties(),
                message.type(),
                message.correlationId(),
                message.replyTo(),
                message.priority(),
                message.persistent());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jmsKeyFormatStrategy=default",
                "jmsKeyFormatStrategy=passthrough",
                "formatDateHeadersToIso8601=true"
            })
    void sendsHeadersAsCamelJmsDoes(String options) {
        template.sendBodyAndHeaders("jms:q?" + options, "body", headers());
        template.sendBodyAndHeaders("broker:q?" + options, "body", headers());
        assertThat(messages("q").get(1).properties()).containsEntry("decimal", "1.50");
        assertThat(essence(messages("q").get(1)))
                .isEqualTo(essence(messages("q").get(0)));
    }

    @Test
    void sendsBodiesAsCamelJmsDoes(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("body"), "in a file");
        for (String scheme : List.of("jms", "broker")) {
            String uri = scheme + ":" + scheme + "?objectMessageEnabled=true";
            Stream.of(
                            "text",
                            new byte[] {1},
                            new ByteArrayInputStream(new byte[] {2}),
                            new StringReader("read"),
                            ByteBuffer.wrap(new byte[] {3}),
                            file.toFile(),
                            Map.of("k", 1),
                            42,
                            null)
                    .forEach(body -> template.sendBody(uri, body));
            template.sendBody(uri + "&jmsMessageType=Text", null);
            template.sendBody(uri + "&jmsMessageType=Text", 42);
            template.sendBody(uri + "&jmsMessageType=Bytes", "text");
            template.sendBodyAndHeader(uri, new byte[] {65}, "CamelJmsMessageType", "Text");
        }
        assertThat(messages("broker"))
                .hasSize(13)
                .map(MappingTest::essence)
                .isEqualTo(messages("jms").stream().map(MappingTest::essence).toList());
    }

    @Test
    void receivesHeadersAsCamelJmsDoesWhetherAskedSinglyOrAllAtOnce() {
        template.sendBodyAndHeaders("broker:q", "body", headers());
        Map<String, Object> expected = new HashMap<>(browse("jms:q").getHeaders());
        assertThat(expected).containsEntry("a.b-c", "dotted");
        assertThat(new HashMap<>(browse("broker:q").getHeaders()))
                .containsAllEntriesOf(expected)
                .containsKey("CamelMessageTimestamp");
        expected.forEach((name, value) -> {
            assertThat(browse("broker:q").getHeader(name)).as(name).isEqualTo(value);
            assertThat(browse("broker:q").getHeader(name.toUpperCase(Locale.ROOT)))
                    .as(name)
                    .isEqualTo(value);
        });
        assertThat(browse("broker:q").getMessageId())
                .isEqualTo(messages("q").get(0).id());
    }

    private Message browse(String uri) {
        return app.context
                .getEndpoint(uri, BrowsableEndpoint.class)
                .getExchanges()
                .get(0)
                .getMessage();
    }

    @Test
    void forwardsTheSameWhetherOrNotTheHeaderMapWasBuilt() throws Exception {
        app.routes(r -> r.from("broker:in")
                .to("broker:q")
                .process(exchange -> exchange.getMessage().getHeaders())
                .to("broker:q")
                .removeHeader("text")
                .removeHeader("JMSType")
                .to("broker:q"));
        template.sendBodyAndHeaders("broker:in", "body", headers());
        awaitEmpty("in");
        assertThat(messages("q").get(0).properties()).containsKeys("text", "a_DOT_b_HYPHEN_c");
        assertThat(essence(messages("q").get(0)))
                .isEqualTo(essence(messages("q").get(1)));
        assertThat(messages("q").get(2))
                .matches(third -> third.type().isEmpty() && !third.properties().containsKey("text"));
    }

    @Test
    void aRouteThatOnlyReadsAndForwardsBuildsNoHeaderMap() throws Exception {
        app.routes(
                r -> r.from("broker:in").filter(r.header("text").isEqualTo("a")).to("broker:q"));
        app.context
                .getRouteController()
                .suspendRoute(app.context.getRoutes().get(0).getId());
        template.sendBodyAndHeaders("broker:in", "body", headers());
        AtomicInteger maps = new AtomicInteger();
        app.context.getCamelContextExtension().setHeadersMapFactory(new DefaultHeadersMapFactory() {
            @Override
            public Map<String, Object> newMap() {
                maps.incrementAndGet();
                return super.newMap();
            }
        });
        app.context
                .getRouteController()
                .resumeRoute(app.context.getRoutes().get(0).getId());
        awaitEmpty("in");
        assertThat(size("q")).isEqualTo(1);
        assertThat(maps).hasValue(0);
        assertThat(browse("broker:q").getHeaders()).isNotEmpty();
        assertThat(maps).hasValue(1);
    }

    @Test
    void replacedHeadersDoNotComeBack() {
        template.sendBodyAndHeader("broker:q", "body", "old", 1);
        Message copiedOver = browse("broker:q");
        copiedOver.copyFrom(new DefaultMessage(app.context));
        Message replaced = browse("broker:q");
        replaced.setHeaders(new HashMap<>());
        assertThat(List.of(copiedOver, replaced))
                .allMatch(message -> message.getHeader("old") == null && message.getHeader("JMSPriority") == null);
    }

    @Test
    void providerHeadersAreSentOnlyIfAskedFor() {
        template.sendBodyAndHeader("broker:q", "body", "JMSXAppID", "shop");
        template.sendBodyAndHeader("broker:q?includeAllJMSXProperties=true", "body", "JMSXAppID", "shop");
        assertThat(messages("q"))
                .map(message -> message.properties().get("JMSXAppID"))
                .containsExactly(null, "shop");
    }

    @Test
    void aCharacterHeaderIsNotLost() {
        template.sendBodyAndHeader("broker:q", "body", "grade", 'A');
        assertThat(app.receive("broker:q").getHeader("grade", Character.class)).isEqualTo('A');
    }

    @Test
    void aBodyThatCannotBeSentFailsTheExchange() {
        assertThatThrownBy(() -> template.sendBody("broker:q", new Object()))
                .rootCause()
                .hasMessageContaining("java.lang.Object");
        assertThatThrownBy(() -> template.sendBody("broker:q", 42))
                .rootCause()
                .hasMessageContaining("objectMessageEnabled");
        assertThatThrownBy(() -> template.sendBody("broker:q", Map.of("k", new Object())))
                .hasCauseInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> template.sendBody("broker:q?allowNullBody=false", null))
                .rootCause()
                .hasMessageContaining("allowNullBody");
        assertThat(size("q")).isZero();
    }

    @Test
    void anUnmappedMessageIsForwardedWithoutBeingOpened() throws Exception {
        app.routes(r -> r.from("broker:in?mapJmsMessage=false")
                .removeHeader("old")
                .setHeader("new", r.constant(2))
                .multicast()
                .parallelProcessing()
                .to("broker:a", "broker:b"));
        template.sendBodyAndHeaders(
                "broker:in?objectMessageEnabled=true",
                new RequestReplyTest.Refusal("untrusted"),
                Map.of("old", 1, "kept", 3));
        awaitEmpty("in");
        assertThat(List.of("a", "b")).allSatisfy(queue -> {
            assertThat(messages(queue).get(0).bodyKind()).isEqualTo(MessageView.BodyKind.OBJECT);
            assertThat(messages(queue).get(0).properties()).isEqualTo(Map.of("new", 2, "kept", 3));
        });
    }

    @Test
    void aFilterAndAConverterReplaceTheRules() {
        DefaultHeaderFilterStrategy filter = new DefaultHeaderFilterStrategy();
        filter.getOutFilter().add("out");
        filter.getInFilter().add("in");
        app.context.getRegistry().bind("filter", filter);
        app.context.getRegistry().bind("converter", new SimpleMessageConverter() {
            @Override
            protected String extractStringFromMessage(TextMessage message) throws JMSException {
                return message.getText() + " and read";
            }

            @Override
            protected TextMessage createMessageForString(String text, Session session) throws JMSException {
                return session.createTextMessage(text + " written");
            }
        });
        String uri = "broker:q?headerFilterStrategy=#filter&messageConverter=#converter";
        template.sendBodyAndHeaders(uri, "body", Map.of("out", 1, "in", 2, "both", 3));
        assertThat(messages("q").get(0).properties()).containsOnlyKeys("in", "both");
        Message received = app.receive(uri);
        assertThat(received.getBody()).isEqualTo("body written and read");
        assertThat(received.getHeaders()).containsKey("both").doesNotContainKey("in");
    }

    @Test
    void callsAndAnswersCamelJms() throws Exception {
        app.routes(r -> {
            r.from("jms:theirs?receiveTimeout=20").transform(r.simple("${body} theirs"));
            r.from("broker:ours").transform(r.simple("${body} ours"));
        });
        assertThat(template.requestBody("broker:theirs", "to")).isEqualTo("to theirs");
        assertThat(template.requestBody("jms:ours?receiveTimeout=20", "to")).isEqualTo("to ours");
    }
}
