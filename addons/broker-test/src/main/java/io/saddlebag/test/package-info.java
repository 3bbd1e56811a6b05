/** Tests for routes that use the broker, with no port and no sleep. Start at {@link io.saddlebag.test.TestBroker}. */
@NullMarked
package io.saddlebag.test;

import org.jspecify.annotations.NullMarked;
