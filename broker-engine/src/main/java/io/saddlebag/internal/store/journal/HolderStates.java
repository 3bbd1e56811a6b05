package io.saddlebag.internal.store.journal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A journal's holders in order of id. Guarded by the journal's {@link JournalIndex}. */
final class HolderStates {
    /** A row's tag is the holder's slot. */
    private final KeyTable ids = new KeyTable(0);

    private final Slots<HolderState> slots = new Slots<>(30);

    @Nullable
    HolderState get(long id) {
        return ids.seek(id) ? atCursor() : null;
    }

    HolderState getOrAdd(long id) {
        if (!ids.seek(id)) {
            int slot = slots.add(new HolderState(id));
            ids.insert(id);
            ids.setTag(slot);
        }
        return atCursor();
    }

    void remove(long id) {
        if (ids.seek(id)) {
            slots.remove((int) ids.tag());
            ids.delete();
        }
    }

    List<HolderState> all() {
        List<HolderState> all = new ArrayList<>((int) ids.size());
        for (boolean more = ids.ceiling(0); more; more = ids.next()) {
            all.add(atCursor());
        }
        return all;
    }

    private HolderState atCursor() {
        return slots.get((int) ids.tag());
    }
}
