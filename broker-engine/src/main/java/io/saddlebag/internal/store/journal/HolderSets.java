package io.saddlebag.internal.store.journal;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The distinct sets of holders that live messages have, each under a small number. Guarded by {@link JournalIndex}. */
final class HolderSets {
    static final int SLOT_BITS = KeyTable.TAG_BITS - Segments.SLOT_BITS;

    private final Slots<HolderSet> slots = new Slots<>(SLOT_BITS);
    private final Map<HolderTree, HolderSet> shared = new HashMap<>();

    /** The last answer of {@link #acquireWithout}, since a subscriber acknowledges many messages of one set in a row. */
    private @Nullable HolderSet lastRest;

    private @Nullable HolderSet lastFrom;
    private @Nullable HolderState lastMember;

    HolderSet inSlot(int slot) {
        return slots.get(slot);
    }

    boolean areTooMany() {
        return slots.areScarce();
    }

    /** Counts one more use of the set of these holders, which are in order of id. */
    HolderSet acquire(HolderState[] members) {
        HolderSet alone = members.length == 1 ? members[0].alone : null;
        if (alone == null) {
            return acquire(HolderTree.of(members));
        }
        alone.uses++;
        return alone;
    }

    /** Counts one more use of the set that is left when a member leaves. */
    HolderSet acquireWithout(HolderSet from, HolderState member) {
        if (lastFrom == from && lastMember == member && lastRest != null && lastRest.uses > 0) {
            lastRest.uses++;
            return lastRest;
        }
        lastRest = acquire(from.members.without(member));
        lastFrom = from;
        lastMember = member;
        return lastRest;
    }

    private HolderSet acquire(HolderTree members) {
        HolderSet set = members.size == 1 ? members.toArray()[0].alone : shared.get(members);
        if (set == null) {
            set = new HolderSet(members);
            set.slot = slots.add(set);
            if (members.size == 1) {
                members.toArray()[0].alone = set;
            } else {
                shared.put(members, set);
            }
        }
        set.uses++;
        return set;
    }

    void addUses(HolderSet set, int uses) {
        set.uses += uses;
    }

    void release(HolderSet set) {
        if (--set.uses == 0) {
            slots.remove(set.slot);
            if (set.members.size == 1) {
                set.members.toArray()[0].alone = null;
            } else {
                shared.remove(set.members);
            }
        }
    }

    static final class HolderSet {
        final HolderTree members;
        int slot;
        private long uses;

        private HolderSet(HolderTree members) {
            this.members = members;
        }
    }
}
