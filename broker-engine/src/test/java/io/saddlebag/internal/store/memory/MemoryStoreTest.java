package io.saddlebag.internal.store.memory;

import io.saddlebag.internal.store.Store;
import io.saddlebag.internal.store.StoreContract;

class MemoryStoreTest extends StoreContract {
    @Override
    protected Store newStore(long limitBytes) {
        return new MemoryStore(limitBytes);
    }

    @Override
    protected boolean durable() {
        return false;
    }
}
