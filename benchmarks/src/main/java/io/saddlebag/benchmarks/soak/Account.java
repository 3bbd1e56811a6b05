package io.saddlebag.benchmarks.soak;

import java.util.BitSet;

/** The fate of every message meant for one reader, across kills. */
final class Account {
    private final boolean persistent;
    private final BitSet offered = new BitSet();
    private final BitSet confirmed = new BitSet();
    private final BitSet inHand = new BitSet();
    private final BitSet settled = new BitSet();
    /** May rightly come again or never: a kill fell between taking and settling, or it was not persistent. */
    private final BitSet inDoubt = new BitSet();

    private final BitSet doubled = new BitSet();
    private final BitSet unknown = new BitSet();

    Account(boolean persistent) {
        this.persistent = persistent;
    }

    void record(Event event, int id) {
        switch (event) {
            case OFFERED -> offered.set(id);
            case CONFIRMED -> confirmed.set(id);
            case TAKEN -> take(id);
            case SETTLED -> {
                inHand.clear(id);
                settled.set(id);
            }
        }
    }

    void brokerKilled() {
        inDoubt.or(persistent ? inHand : offered);
        inHand.clear();
    }

    /** Confirmed, and never delivered. Meaningful once the traffic has drained. */
    BitSet lost() {
        return without(without(confirmed, settled), inDoubt);
    }

    /** Delivered while in a reader's hands, or after being settled. */
    BitSet doubled() {
        return doubled;
    }

    /** Delivered, and never sent. */
    BitSet unknown() {
        return unknown;
    }

    int settled() {
        return settled.cardinality();
    }

    /** Those that a kill excused and that did not come again. */
    int excused() {
        return without(inDoubt, settled).cardinality();
    }

    private void take(int id) {
        if (!offered.get(id)) {
            unknown.set(id);
        } else if (inHand.get(id) || settled.get(id)) {
            doubled.set(id);
        }
        inDoubt.clear(id);
        inHand.set(id);
    }

    private static BitSet without(BitSet all, BitSet some) {
        BitSet rest = (BitSet) all.clone();
        rest.andNot(some);
        return rest;
    }
}
