package io.saddlebag.admin;

/** Where a broker is in its life. A stopped broker can be started again. */
public enum BrokerState {
    STARTING,
    /** Waiting for another broker to give up the store. */
    STANDBY,
    ACTIVE,
    STOPPED
}
