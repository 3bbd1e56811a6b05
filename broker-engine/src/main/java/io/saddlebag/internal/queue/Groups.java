package io.saddlebag.internal.queue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.saddlebag.internal.message.Envelope;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which consumer owns each message group. Guarded by the queue's lock. */
final class Groups {
    /** Past this many, the group that has been quiet longest is forgotten. */
    static final int LIMIT = 65_536;

    private final Map<String, Taker> owners = new LinkedHashMap<>(16, 0.75f, true);

    @Nullable
    Taker owner(String group) {
        return owners.get(group);
    }

    /** Returns whether the group is new to the consumer. */
    boolean tie(String group, Taker taker) {
        return owners.put(group, taker) == null;
    }

    /** Ends the tie if the message closes its group, or another if there are too many. Returns whether one ended. */
    boolean loosen(String group, Envelope message) {
        if ("-1".equals(message.properties().text(Envelope.GROUP_SEQUENCE))) {
            return free(group);
        }
        return owners.size() > LIMIT && free(owners.keySet().iterator().next());
    }

    @CanIgnoreReturnValue
    boolean free(String group) {
        return owners.remove(group) != null;
    }

    void freeAll(Taker taker) {
        owners.values().removeIf(taker::equals);
    }

    Map<String, String> ownerIds() {
        Map<String, String> ids = new TreeMap<>();
        owners.forEach((group, taker) -> ids.put(group, taker.id));
        return ids;
    }
}
