/**
 * A message broker that runs inside the application. Make a {@link io.saddlebag.Broker}, or let a {@code vm://} URL make
 * one; then use JMS or Camel's {@code broker:} endpoints.
 */
@NullMarked
package io.saddlebag;

import org.jspecify.annotations.NullMarked;
