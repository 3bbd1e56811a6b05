package io.saddlebag.config;

/** Where a persistent broker keeps its messages. */
public sealed interface StoreSettings permits JournalSettings, MultiJournalSettings, JdbcSettings {}
