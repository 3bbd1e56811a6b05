package io.saddlebag.internal.store.journal;

import io.saddlebag.config.JournalSettings;
import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** With the default settings, under which the limit is less than one segment. */
class JournalContractTest extends StoreContract {
    @TempDir
    Path data;

    @Override
    protected Store newStore(long limitBytes) {
        return JournalStores.create(
                Settings.broker(data, JournalSettings.builder().build(), limitBytes));
    }
}
