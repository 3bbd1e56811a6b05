package io.saddlebag.admin;

import io.saddlebag.config.Address;
import java.nio.file.Path;
import java.util.Map;

/** One file of the journal, and who keeps it alive. */
public interface StoreFile {
    Path path();

    /** Bytes of records, live or spent. */
    long size();

    /** The bytes of live messages that each destination has in it. */
    Map<Address, Long> liveBytes();
}
