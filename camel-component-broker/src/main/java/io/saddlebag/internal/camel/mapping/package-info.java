/** Turns JMS messages into Camel's and back, by the rules of camel-jms. */
@NullMarked
package io.saddlebag.internal.camel.mapping;

import org.jspecify.annotations.NullMarked;
