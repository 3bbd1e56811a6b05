package io.saddlebag.internal.spring;

import org.w3c.dom.Element;

/** An element as the value of a bean, which is what a reference such as {@code persistenceAdapter="#store"} finds. */
record Fragment(Element element) {}
