package io.saddlebag.internal.server.mqtt;

/**
 * A subscription as its session remembers it.
 *
 * @param identifier the MQTT 5 subscription identifier, or 0
 * @param durableName the durable subscription that holds its messages, or empty if none does
 */
record Filter(String text, int qos, boolean noLocal, boolean retainAsPublished, int identifier, String durableName) {
    boolean isDurable() {
        return !durableName.isEmpty();
    }
}
