package io.saddlebag.internal.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.xml.NamespaceHandler;
import org.springframework.beans.factory.xml.ParserContext;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/**
 * Serves the namespaces {@code http://saddlebag.io/schema/broker} and {@code http://activemq.apache.org/schema/core}.
 * Spring finds it by itself. A {@code <broker>} element becomes a started {@link io.saddlebag.Broker} bean.
 */
public final class BrokerNamespaceHandler implements NamespaceHandler {
    @Override
    public void init() {}

    @Override
    public @Nullable BeanDefinition parse(Element element, ParserContext context) {
        return ElementParser.parse(element, context);
    }

    @Override
    public BeanDefinitionHolder decorate(Node source, BeanDefinitionHolder definition, ParserContext context) {
        context.getReaderContext()
                .error(source.getNodeName() + " cannot stand directly in a <bean>. Put it in a <property>", source);
        return definition;
    }
}
