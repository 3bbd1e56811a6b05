package io.saddlebag.internal.store.journal;

/** What all the journals of a store share. */
record Workshop(Disk disk, Space space, Meter meter, FrameWriter frames, SegmentReaders readers) {}
