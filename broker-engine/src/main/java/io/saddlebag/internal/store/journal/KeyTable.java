package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.EntryRun;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A sorted table of numbers by key, in pages of primitive arrays that shrink and merge as they empty. A row costs 8
 * bytes for its key and a tag of {@value #TAG_BITS} bits, and 8 for each column that is not all zero in its page.
 *
 * <p>The table has one cursor, which {@link #seek}, {@link #ceiling} and {@link #insert} set. Keys are not negative. Not
 * thread-safe.
 */
final class KeyTable {
    static final int TAG_BITS = 42;

    private static final long TAG_MASK = (1L << TAG_BITS) - 1;

    /** The bits of a key that its row holds. All keys in a page agree in the others. */
    private static final long LOW_MASK = (1L << (Long.SIZE - TAG_BITS)) - 1;

    private static final int PAGE_ROWS = EntryRun.CAPACITY;
    private static final long[] ZEROS = new long[PAGE_ROWS];

    private final int columns;

    /** By the lowest key that each may hold. Only the last may be empty. */
    private final TreeMap<Long, Page> pages = new TreeMap<>();

    /** Where new keys go. It keeps its spare room. */
    private Page last;

    private Page page;
    private int row;
    private long size;

    KeyTable(int columns) {
        this.columns = columns;
        last = new Page(0, columns);
        page = last;
        pages.put(0L, last);
    }

    long size() {
        return size;
    }

    /** Moves to the key, if it is there. */
    boolean seek(long key) {
        Page found = pageFor(key);
        if (found == null) {
            return false;
        }
        page = found;
        row = found.firstAtLeast(key);
        return row < found.end && found.key(row) == key;
    }

    /** Moves to the first key that is at least this one, if there is one. */
    boolean ceiling(long key) {
        Page found = pageFor(key);
        if (found != null) {
            page = found;
            row = found.firstAtLeast(key);
            if (row < found.end) {
                return true;
            }
        }
        return startPageAfter(key);
    }

    boolean next() {
        return ++row < page.end || startPageAfter(page.from);
    }

    /** Adds a row of zeros for a key that is absent, and moves to it. */
    void insert(long key) {
        Page target = pageFor(key);
        if (target == null) {
            target = addPage(key & ~LOW_MASK);
        } else if (target.size() == PAGE_ROWS) {
            target = makeRoom(target, key);
        }
        if (target.end == target.rows.length) {
            int rows = target.size();
            target.resize(Math.min(PAGE_ROWS, rows + 2 + (target == last ? rows : rows / 16)));
        }
        page = target;
        row = target.open(key);
        size++;
    }

    /** Whether a row with this key would come after all others, as {@link #appendLike} needs. */
    boolean isBeyond(long key) {
        return key >= last.from && (last.size() == 0 || key > last.key(last.end - 1));
    }

    /**
     * Appends rows that are like the last one, which the cursor is on, and moves to the new last.
     *
     * @param keys ascending, and beyond all others from index {@code from} up to {@code to}
     * @param varying the values of the first columns, by the index of their key
     */
    void appendLike(long[] keys, long[][] varying, int from, int to) {
        long tag = tag();
        long[] alike = new long[columns];
        for (int column = varying.length; column < columns; column++) {
            alike[column] = get(column);
        }
        for (int at = from; at < to; ) {
            insert(keys[at]);
            int count = Math.min(to - at, PAGE_ROWS - page.size() + 1);
            while (!page.admits(keys[at + count - 1])) {
                count--;
            }
            if (row + count > page.rows.length) {
                page.resize(PAGE_ROWS);
                row = page.end - 1;
            }
            page.setRows(row, keys, at, count, tag);
            for (int column = 0; column < columns; column++) {
                if (column >= varying.length) {
                    if (alike[column] != 0 || page.columns[column] != null) {
                        Arrays.fill(page.column(column), row, row + count, alike[column]);
                    }
                } else if (page.columns[column] != null || !isZero(varying[column], at, count)) {
                    System.arraycopy(varying[column], at, page.column(column), row, count);
                }
            }
            at += count;
            size += count - 1;
            row += count - 1;
            page.end = row + 1;
        }
    }

    /**
     * Copies the key at the cursor, and those that follow in its page while the tag and the columns from this one on stay
     * the same. Returns how many they are.
     */
    int copyKeysLike(int firstColumn, long[] keys) {
        return page.copyKeysLike(row, firstColumn, keys);
    }

    /** Copies the first columns of so many rows of the cursor's page, and moves to the last of them. */
    void copyColumns(long[][] varying, int count) {
        for (int column = 0; column < varying.length; column++) {
            long[] values = page.columns[column];
            System.arraycopy(values == null ? ZEROS : values, row, varying[column], 0, count);
        }
        row += count - 1;
    }

    private static boolean isZero(long[] values, int from, int count) {
        return Arrays.equals(values, from, from + count, ZEROS, 0, count);
    }

    /** Deletes the row at the cursor, which is then nowhere. */
    void delete() {
        page.close(row);
        size--;
        if (page != last) {
            shrink(page);
        }
    }

    long key() {
        return page.key(row);
    }

    long tag() {
        return page.rows[row] & TAG_MASK;
    }

    void setTag(long tag) {
        page.rows[row] = (page.rows[row] & ~TAG_MASK) | tag;
    }

    long get(int column) {
        long[] values = page.columns[column];
        return values == null ? 0 : values[row];
    }

    void set(int column, long value) {
        if (value != 0 || page.columns[column] != null) {
            page.column(column)[row] = value;
        }
    }

    /** If the cursor is on the last row of its page, frees that page's columns from this one on. */
    void freeColumnsBehind(int firstColumn) {
        if (row == page.end - 1) {
            Arrays.fill(page.columns, firstColumn, columns, null);
        }
    }

    /** The bytes of the pages' arrays. */
    long arrayBytes() {
        long bytes = 0;
        for (Page each : pages.values()) {
            bytes += (long) Long.BYTES * each.rows.length;
            for (long[] column : each.columns) {
                bytes += column == null ? 0 : (long) Long.BYTES * column.length;
            }
        }
        return bytes;
    }

    int pageCount() {
        return pages.size();
    }

    private @Nullable Page pageFor(long key) {
        Page found;
        if (key >= last.from) {
            found = last;
        } else if (page.size() > 0 && key >= page.from && key <= page.key(page.end - 1)) {
            found = page;
        } else {
            found = pageOf(pages.floorEntry(key));
        }
        return found != null && found.admits(key) ? found : null;
    }

    private boolean startPageAfter(long key) {
        Page following = pageOf(pages.higherEntry(key));
        if (following == null || following.size() == 0) {
            return false;
        }
        page = following;
        row = following.start;
        return true;
    }

    private Page addPage(long from) {
        Page added = new Page(from, columns);
        pages.put(from, added);
        if (from > last.from) {
            if (last.size() == 0) {
                pages.remove(last.from);
            } else if (last.size() < last.rows.length) {
                last.resize(last.size());
            }
            last = added;
        }
        return added;
    }

    /** Returns the page for a key whose own page is full. */
    private Page makeRoom(Page full, long key) {
        long highest = full.key(full.end - 1);
        if (key > highest) {
            return addPage(highest + 1);
        }
        Page upper = addPage(full.key(full.start + PAGE_ROWS / 2));
        upper.takeRows(full, full.start + PAGE_ROWS / 2);
        full.resize(full.size());
        return key >= upper.from ? upper : full;
    }

    private void shrink(Page sparse) {
        int rows = sparse.size();
        if (rows == 0) {
            pages.remove(sparse.from);
            return;
        }
        // The first page is left alone: a backlog drains through it, and it will soon be gone.
        if (sparse.rows.length - rows <= rows / 16 || sparse.from == pages.firstKey()) {
            return;
        }
        if (!merge(pageOf(pages.lowerEntry(sparse.from)), sparse)
                && !merge(sparse, pageOf(pages.higherEntry(sparse.from)))) {
            sparse.resize(rows);
        }
    }

    private boolean merge(@Nullable Page lower, @Nullable Page upper) {
        if (lower == null || upper == null || upper == last) {
            return false;
        }
        if (!lower.admits(upper.from) || lower.size() + upper.size() > PAGE_ROWS * 3 / 4) {
            return false;
        }
        lower.takeRows(upper, upper.start);
        pages.remove(upper.from);
        return true;
    }

    private static @Nullable Page pageOf(Map.@Nullable Entry<Long, Page> entry) {
        return entry == null ? null : entry.getValue();
    }

    /** Its rows are those from {@code start} up to {@code end}, so that taking the first moves nothing. */
    private static final class Page {
        final long from;
        final long[][] columns;
        long[] rows = new long[0];
        int start;
        int end;

        Page(long from, int columns) {
            this.from = from;
            this.columns = new long[columns][];
        }

        int size() {
            return end - start;
        }

        boolean admits(long key) {
            return (key & ~LOW_MASK) == (from & ~LOW_MASK);
        }

        long key(int row) {
            return (from & ~LOW_MASK) | rows[row] >>> TAG_BITS;
        }

        int firstAtLeast(long key) {
            if (start == end || key <= key(start)) {
                return start;
            }
            if (key > key(end - 1)) {
                return end;
            }
            int low = start;
            int high = end - 1;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (key(middle) < key) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        long[] column(int column) {
            if (columns[column] == null) {
                columns[column] = new long[rows.length];
            }
            return columns[column];
        }

        void setRows(int first, long[] keys, int from, int count, long tag) {
            for (int i = 0; i < count; i++) {
                rows[first + i] = keys[from + i] << TAG_BITS | tag;
            }
        }

        /** Copies the keys of the rows from this one on that share its tag and its later columns. */
        int copyKeysLike(int first, int firstColumn, long[] keys) {
            boolean hasLater = false;
            for (int column = firstColumn; column < columns.length; column++) {
                hasLater |= columns[column] != null;
            }
            int row = first;
            do {
                keys[row - first] = (from & ~LOW_MASK) | rows[row] >>> TAG_BITS;
                row++;
            } while (row < end
                    && ((rows[row] ^ rows[first]) & TAG_MASK) == 0
                    && (!hasLater || agree(first, row, firstColumn)));
            return row - first;
        }

        private boolean agree(int row, int other, int firstColumn) {
            for (int column = firstColumn; column < columns.length; column++) {
                if (columns[column] != null && columns[column][row] != columns[column][other]) {
                    return false;
                }
            }
            return true;
        }

        int open(long key) {
            int row = firstAtLeast(key);
            move(row, row + 1, end++ - row);
            rows[row] = key << TAG_BITS;
            for (long[] column : columns) {
                if (column != null) {
                    column[row] = 0;
                }
            }
            return row;
        }

        void close(int row) {
            if (row - start < end - row) {
                move(start, start + 1, row - start);
                start++;
            } else {
                move(row + 1, row, --end - row);
            }
            if (start == end) {
                start = 0;
                end = 0;
            }
        }

        void resize(int capacity) {
            rows = Arrays.copyOfRange(rows, start, start + capacity);
            for (int i = 0; i < columns.length; i++) {
                if (columns[i] != null) {
                    columns[i] = Arrays.copyOfRange(columns[i], start, start + capacity);
                }
            }
            end -= start;
            start = 0;
        }

        /** Moves the other page's rows, from this one on, to the end of this page. */
        void takeRows(Page other, int firstRow) {
            int count = other.end - firstRow;
            resize(size() + count);
            System.arraycopy(other.rows, firstRow, rows, end, count);
            for (int i = 0; i < columns.length; i++) {
                if (other.columns[i] != null) {
                    System.arraycopy(other.columns[i], firstRow, column(i), end, count);
                } else if (columns[i] != null) {
                    Arrays.fill(columns[i], end, end + count, 0);
                }
            }
            end += count;
            other.end = firstRow;
        }

        private void move(int source, int target, int count) {
            if (count > 0) {
                System.arraycopy(rows, source, rows, target, count);
                for (long[] column : columns) {
                    if (column != null) {
                        System.arraycopy(column, source, column, target, count);
                    }
                }
            }
        }
    }
}
