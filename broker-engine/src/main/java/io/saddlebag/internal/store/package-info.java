/**
 * What the engine asks of a store. A store keeps messages under keys for holders (queues, durable subscriptions and the
 * scheduler), and small named values. It knows nothing of dispatch.
 */
@NullMarked
package io.saddlebag.internal.store;

import org.jspecify.annotations.NullMarked;
