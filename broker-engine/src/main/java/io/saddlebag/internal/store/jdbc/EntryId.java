package io.saddlebag.internal.store.jdbc;

/** The primary key of an entry: one message of one holder. */
record EntryId(long holder, long key) {
    @Override
    public String toString() {
        return "message " + key + " of holder " + holder;
    }
}
