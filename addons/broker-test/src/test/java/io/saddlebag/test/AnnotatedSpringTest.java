package io.saddlebag.test;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.camel.test.spring.junit5.CamelSpringTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;

@Tag("junit-6")
@CamelSpringTest
@ContextConfiguration(locations = "/by-url.xml", initializers = TestBrokerInitializer.class)
@DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
class AnnotatedSpringTest {
    @Autowired
    TestBroker broker;

    @ParameterizedTest
    @ValueSource(strings = {"one", "two"})
    void eachTestHasABrokerOfItsOwn(String body) {
        broker.send("in", body);

        broker.assertQueue("out").hasBodies(body);
    }

    @Test
    void thisRunsOnJUnitSix() {
        assertThat(Test.class.getPackage().getImplementationVersion()).startsWith("6.");
    }
}
