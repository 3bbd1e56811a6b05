package io.saddlebag.internal.store.journal;

/** Where a record lies. */
record Place(Segment segment, int offset, int length) {}
