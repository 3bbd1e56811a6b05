/**
 * The store in a PostgreSQL or H2 database, which brokers may share: a {@code Lease} says whose turn it is, and a {@code
 * Fence} keeps every other broker's writes out. Start at {@link io.saddlebag.internal.store.jdbc.JdbcStore}.
 */
@NullMarked
package io.saddlebag.internal.store.jdbc;

import org.jspecify.annotations.NullMarked;
