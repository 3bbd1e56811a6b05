package io.saddlebag.admin;

import io.saddlebag.config.Address;
import java.util.Optional;

/** One open consumer at one moment. */
public interface ConsumerFigures {
    String id();

    ConnectionInfo connection();

    Address destination();

    Optional<String> subscriptionName();

    Optional<String> selector();

    boolean durable();

    boolean exclusive();

    boolean retroactive();

    boolean noLocal();

    int priority();

    int prefetchSize();

    /** Messages that wait in the queues it takes from. */
    long pendingCount();

    long dispatchCount();

    long inFlightCount();

    long acknowledgedCount();
}
