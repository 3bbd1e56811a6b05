/**
 * MQTT 3.1, 3.1.1 and 5. A topic is the broker's topic, and a lasting session is a set of durable subscriptions plus a
 * few records in the store's keyed state, changed in the same transactions as the messages that they describe.
 */
@NullMarked
package io.saddlebag.internal.server.mqtt;

import org.jspecify.annotations.NullMarked;
