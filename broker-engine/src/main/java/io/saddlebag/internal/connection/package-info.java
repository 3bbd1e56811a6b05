/** The engine's side of the client API: connections, their rights, and their producers, consumers and transactions. */
@NullMarked
package io.saddlebag.internal.connection;

import org.jspecify.annotations.NullMarked;
