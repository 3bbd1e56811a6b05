/** JMS message selectors, compiled once and then tested against many messages. */
@NullMarked
package io.saddlebag.internal.selector;

import org.jspecify.annotations.NullMarked;
