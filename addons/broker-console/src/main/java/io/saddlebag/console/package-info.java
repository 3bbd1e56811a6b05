/** The web console. Start at {@link io.saddlebag.console.BrokerConsole}. */
@NullMarked
package io.saddlebag.console;

import org.jspecify.annotations.NullMarked;
