package io.saddlebag.internal.store.journal;

import io.saddlebag.config.JournalSettings;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.StoreContract;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;

/** With a journal for each destination, the smallest segments and a cleaner that never rests. */
class SeveralJournalsContractTest extends StoreContract {
    @TempDir
    Path data;

    @Override
    protected Store newStore(long limitBytes) {
        JournalSettings journal =
                Settings.segmentsOf(4096).cleanupInterval(Duration.ofMillis(1)).build();
        return JournalStores.create(Settings.broker(data, Settings.perDestination(journal), limitBytes));
    }
}
