package io.saddlebag.internal.store.journal;

/** A record, or a run of removals, with its bytes, which are the first {@code length} of the array. */
@SuppressWarnings("ArrayRecordComponent") // Shared so that a body is not copied again.
record EncodedRecord(LogRecord record, byte[] bytes, int length) {}
