package io.saddlebag.config;

/** Where a persistent broker keeps its messages. Later releases may add kinds. */
public sealed interface StoreSettings permits JournalSettings, MultiJournalSettings, JdbcSettings {}
