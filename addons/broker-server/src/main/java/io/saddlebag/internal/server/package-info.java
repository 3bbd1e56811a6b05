/** Binds a broker's connectors. {@code net} is what all protocols share, and each protocol has a package above it. */
@NullMarked
package io.saddlebag.internal.server;

import org.jspecify.annotations.NullMarked;
