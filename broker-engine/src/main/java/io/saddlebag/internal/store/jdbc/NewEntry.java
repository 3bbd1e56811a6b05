package io.saddlebag.internal.store.jdbc;

import io.saddlebag.internal.store.Summary;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A row on its way into {@code ENTRIES}. */
final class NewEntry {
    /** Followed by the rows, each a delivery count of 0 and then its {@link #values}. */
    static final String INSERT = """
            INSERT INTO #ENTRIES (delivery_count, holder_id, message_key, arrival, expiration, not_before, tag,
              priority, bytes, grouped, shared, content)
            """;

    private final EntryId id;
    private final Summary summary;
    private final byte[] content;
    private final boolean shared;

    /** The content of a shared entry is only measured, since it goes in {@code SHARED}. */
    NewEntry(EntryId id, Summary summary, byte[] content, boolean shared) {
        this.id = id;
        this.summary = summary;
        this.content = content;
        this.shared = shared;
    }

    @Nullable
    Object[] values() {
        return new @Nullable Object[] {
            id.holder(),
            id.key(),
            summary.arrival(),
            summary.expiration(),
            summary.notBefore(),
            summary.tag(),
            summary.priority(),
            content.length,
            summary.grouped(),
            shared,
            ownContent()
        };
    }

    /** The {@link #values} of all the entries, as an array for each column. */
    static List<Object> columns(List<NewEntry> entries) {
        return List.of(
                numbers(entries, entry -> entry.id.holder()),
                numbers(entries, entry -> entry.id.key()),
                numbers(entries, entry -> entry.summary.arrival()),
                numbers(entries, entry -> entry.summary.expiration()),
                numbers(entries, entry -> entry.summary.notBefore()),
                numbers(entries, entry -> entry.summary.tag()),
                numbers(entries, entry -> entry.summary.priority()),
                numbers(entries, entry -> entry.content.length),
                flags(entries, entry -> entry.summary.grouped()),
                flags(entries, entry -> entry.shared),
                entries.stream().map(NewEntry::ownContent).toArray(byte[][]::new));
    }

    private byte @Nullable [] ownContent() {
        return shared ? null : content;
    }

    private static long[] numbers(List<NewEntry> entries, ToLongFunction<NewEntry> column) {
        long[] numbers = new long[entries.size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = column.applyAsLong(entries.get(i));
        }
        return numbers;
    }

    private static boolean[] flags(List<NewEntry> entries, Predicate<NewEntry> column) {
        boolean[] flags = new boolean[entries.size()];
        for (int i = 0; i < flags.length; i++) {
            flags[i] = column.test(entries.get(i));
        }
        return flags;
    }
}
