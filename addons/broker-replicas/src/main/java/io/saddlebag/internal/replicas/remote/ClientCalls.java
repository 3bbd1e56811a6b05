package io.saddlebag.internal.replicas.remote;

/** The numbers of the client service's calls and events. None ever changes its meaning. */
final class ClientCalls {
    static final String SERVICE = "client";

    static final int CONNECT = 1;
    static final int CONNECT_AS_BROKER = 2;
    static final int CONNECT_ON_BEHALF = 3;
    static final int CLOSE = 4;
    static final int SET_CLIENT_ID = 5;
    static final int JOIN_SESSION = 6;
    static final int END_SESSION = 7;
    static final int CREATE_TEMPORARY = 8;
    static final int CREATE_NAMED_TEMPORARY = 9;
    static final int DELETE_TEMPORARY = 10;
    static final int UNSUBSCRIBE = 11;
    static final int CHECK_MAY_READ = 12;
    static final int STATE = 13;
    static final int RESERVE = 14;
    static final int BROWSE = 15;
    static final int BROWSE_ON = 16;
    static final int END_RESERVATION = 17;
    static final int CONNECT_WITH_RIGHTS = 18;

    static final int CREATE_PRODUCER = 20;
    static final int SEND = 21;
    static final int SEND_IF_ROOM = 22;
    static final int FAIL_HELD_SENDS = 23;
    static final int CLOSE_PRODUCER = 24;

    static final int CREATE_CONSUMER = 30;
    static final int POLL = 31;
    static final int WITHDRAW = 32;
    static final int SKIP_TURN = 33;
    static final int COUNT = 34;
    static final int CLOSE_CONSUMER = 35;

    static final int ACKNOWLEDGE_LAZILY = 40;
    static final int ACKNOWLEDGE = 41;
    static final int RETRY = 42;
    static final int REJECT = 43;
    static final int RELEASE = 44;

    static final int SEND_IN_TRANSACTION = 50;
    static final int SEND_UNANSWERED = 51;
    static final int PUT_STATE = 52;
    static final int COMMIT = 53;
    static final int PREPARE = 54;
    static final int DISCARD = 55;

    static final int NEW_TRANSACTION_ID = 60;
    static final int IN_DOUBT = 61;
    static final int COMMIT_PREPARED = 62;
    static final int ROLL_BACK_PREPARED = 63;
    static final int DEAD_LETTER_PREPARED = 64;
    static final int WAS_STORED = 65;
    static final int KEEP_ON_ROLLBACK = 66;

    /** The event by which every message reaches a consumer. */
    static final int DELIVERED = 1;

    /** A waiting consumer's poll has failed, and it should poll itself to learn why. */
    static final int POLL_AGAIN = 2;

    static final int TOO_SLOW = 4;

    static final int LOST = 3;

    private ClientCalls() {}
}
