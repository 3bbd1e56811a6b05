/** The classic API: connections, sessions, producers and consumers, and the threads that call listeners. */
@NullMarked
package io.saddlebag.internal.jms.session;

import org.jspecify.annotations.NullMarked;
