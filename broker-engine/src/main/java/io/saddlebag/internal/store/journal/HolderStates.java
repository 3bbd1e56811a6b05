package io.saddlebag.internal.store.journal;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A journal's holders by id. Guarded by the journal's {@link JournalIndex}. */
final class HolderStates {
    private static final long[] NO_IDS = {};

    private final Map<Long, HolderState> states = new HashMap<>();

    // Records come in runs for one holder, or for one topic's subscriptions, so the last answers are kept.
    private @Nullable HolderState last;
    private long[] lastIds = NO_IDS;
    private HolderState[] lastStates = {};

    @Nullable
    HolderState get(long id) {
        if (last == null || last.id != id) {
            last = states.get(id);
        }
        return last;
    }

    HolderState getOrAdd(long id) {
        HolderState state = get(id);
        if (state == null) {
            state = new HolderState(id);
            states.put(id, state);
        }
        return state;
    }

    /** There must be at least one id. Neither array may be changed afterwards. */
    HolderState[] getOrAdd(long[] ids) {
        if (!Arrays.equals(ids, lastIds)) {
            HolderState[] found = new HolderState[ids.length];
            for (int i = 0; i < ids.length; i++) {
                found[i] = getOrAdd(ids[i]);
            }
            lastStates = found;
            lastIds = ids;
        }
        return lastStates;
    }

    void remove(long id) {
        states.remove(id);
        last = null;
        lastIds = NO_IDS;
    }

    Collection<HolderState> all() {
        return states.values();
    }
}
