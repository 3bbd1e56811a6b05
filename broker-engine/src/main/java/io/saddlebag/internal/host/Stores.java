package io.saddlebag.internal.host;

import io.saddlebag.config.BrokerSettings;
import io.saddlebag.config.JdbcSettings;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.jdbc.JdbcStore;
import io.saddlebag.internal.store.journal.JournalStores;
import io.saddlebag.internal.store.memory.MemoryStore;
import org.jspecify.annotations.Nullable;

/** Makes the stores that the settings ask for, unopened. */
final class Stores {
    private Stores() {}

    static Store main(BrokerSettings settings) {
        if (!settings.persistent()) {
            return new MemoryStore(
                    settings.usage().memoryLimit().resolve(Runtime.getRuntime().maxMemory()));
        }
        return settings.store() instanceof JdbcSettings ? new JdbcStore(settings) : JournalStores.create(settings);
    }

    /** Null for a broker that is not persistent, which touches no disk. */
    static @Nullable Store temp(BrokerSettings settings) {
        return settings.persistent() ? JournalStores.temp(settings) : null;
    }
}
