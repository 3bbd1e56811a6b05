/** The Spring XML namespaces: {@code <broker>} and its companions, in Saddlebag's dialect and in ActiveMQ's. */
@NullMarked
package io.saddlebag.spring;

import org.jspecify.annotations.NullMarked;
