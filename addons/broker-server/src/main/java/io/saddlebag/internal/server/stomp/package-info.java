/** STOMP 1.0 to 1.2, with ActiveMQ's destination names and headers. */
@NullMarked
package io.saddlebag.internal.server.stomp;

import org.jspecify.annotations.NullMarked;
