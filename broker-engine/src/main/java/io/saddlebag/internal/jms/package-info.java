/** The Jakarta Messaging provider: connections, sessions, producers and consumers over the client API. */
@NullMarked
package io.saddlebag.internal.jms;

import org.jspecify.annotations.NullMarked;
