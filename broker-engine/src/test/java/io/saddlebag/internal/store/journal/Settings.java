package io.saddlebag.internal.store.journal;

import io.saddlebag.config.BrokerSettings;
import io.saddlebag.config.JournalSettings;
import io.saddlebag.config.Limit;
import io.saddlebag.config.MultiJournalSettings;
import io.saddlebag.config.StoreSettings;
import io.saddlebag.config.SystemUsage;
import java.nio.file.Path;

/** Short ways to make settings and stores on real files. */
final class Settings {
    private Settings() {}

    static JournalSettings.Builder segmentsOf(long bytes) {
        return JournalSettings.builder().journalMaxFileLength(bytes);
    }

    static MultiJournalSettings perDestination(JournalSettings journal) {
        return MultiJournalSettings.builder()
                .entry(MultiJournalSettings.Entry.builder()
                        .perDestination(true)
                        .journal(journal)
                        .build())
                .build();
    }

    static BrokerSettings broker(Path data, StoreSettings store, long limitBytes) {
        Limit limit = Limit.bytes(limitBytes);
        return BrokerSettings.builder()
                .dataDirectory(data)
                .store(store)
                .usage(SystemUsage.builder().storeLimit(limit).tempLimit(limit).build())
                .build();
    }

    static JournalStore store(Path data, StoreSettings store) {
        return (JournalStore) JournalStores.create(broker(data, store, 1L << 30));
    }
}
