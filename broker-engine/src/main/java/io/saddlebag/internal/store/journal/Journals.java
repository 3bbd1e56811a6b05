package io.saddlebag.internal.store.journal;

import io.saddlebag.admin.BrokerException;
import io.saddlebag.config.Address;
import io.saddlebag.internal.store.system.Disk;
import io.saddlebag.internal.store.system.Loggers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The journals of an open store, and which of them has each holder. A holder stays in the journal that it was declared
 * in. The main journal also has the values, the commits, and the list of the others, so that a lost one is noticed.
 *
 * <p>Anybody may read this; only the holder of the {@link Appender}'s write lock changes it.
 *
 * <p>That list is the space {@code LIST}. Each name is a journal's folder, and its value is the folder's parent
 * directory in UTF-8, or empty if that is the main journal's directory.
 */
final class Journals {
    /** The space of values that lists the other journals: a folder's name, and its parent unless that is the main one. */
    static final String LIST = "\0journals";

    private final JournalContext context;
    private final JournalLayout layout;
    private final Appender appender;
    private final Journal main;
    private final Map<String, Journal> others = new ConcurrentHashMap<>();
    /** The holders of the other journals. */
    private final Map<Long, Journal> journalsByHolder = new ConcurrentHashMap<>();

    /** The directories of journals that were given up, until their files are known to be gone. */
    private final Set<Path> discarded = new HashSet<>();

    Journals(JournalContext context, JournalLayout layout, Appender appender, Journal main) {
        this.context = context;
        this.layout = layout;
        this.appender = appender;
        this.main = main;
    }

    static String folderOf(Path directory) {
        return String.valueOf(directory.getFileName());
    }

    /** Takes in the other journals that were found, and brings the list of them up to date. */
    void resume(StoreLoader loaded) throws IOException {
        List<EncodedRecord> corrections = new ArrayList<>();
        for (JournalLoader found : loaded.others) {
            Journal journal = found.resume(context, layout.settingsFor(found.index.holders()));
            String folder = folderOf(journal.directory);
            others.put(folder, journal);
            if (!Objects.equals(loaded.listed.get(folder), journal.directory.getParent())) {
                corrections.add(listing(journal));
            }
        }
        for (String folder : loaded.listed.keySet()) {
            if (!others.containsKey(folder)) {
                corrections.add(delisting(folder));
            }
        }
        if (loaded.lastTransaction() > main.index.committed()) {
            corrections.add(RecordCodec.encode(new LogRecord.Commit(loaded.lastTransaction())));
        }
        if (!corrections.isEmpty()) {
            appender.append(main, corrections);
        }
    }

    Journal main() {
        return main;
    }

    /** The main one is first. */
    List<Journal> all() {
        List<Journal> all = new ArrayList<>(others.size() + 1);
        all.add(main);
        all.addAll(new TreeMap<>(others).values());
        return all;
    }

    /** The only journal that may have the holder. */
    Journal journalOf(long holder) {
        return journalsByHolder.isEmpty() ? main : journalsByHolder.getOrDefault(holder, main);
    }

    void assign(long holder, Journal journal) {
        if (journal != main) {
            journalsByHolder.put(holder, journal);
        }
    }

    /** Gives holders their journals, and forgets those that are given none. */
    void move(Map<Long, @Nullable Journal> moves) {
        for (Map.Entry<Long, @Nullable Journal> move : moves.entrySet()) {
            if (move.getValue() == null) {
                journalsByHolder.remove(move.getKey());
            } else {
                assign(move.getKey(), move.getValue());
            }
        }
    }

    /** The journal for a new holder. It is made if need be, except on a full disk, where the main one stands in. */
    Journal journalFor(Address destination) {
        JournalLayout.Assignment assigned = layout.assign(destination);
        if (assigned == null) {
            return main;
        }
        String folder = folderOf(assigned.directory());
        Journal journal = others.get(folder);
        if (journal != null) {
            return journal;
        }
        return context.space().fullDirectory() == null && appender.tryRepair() ? create(assigned) : main;
    }

    /** Deletes a journal that has no holders and is down to one segment. Returns whether it did. */
    boolean deleteIfUnused(Journal journal) throws IOException {
        Segment last = journal.activeSegment.segment();
        if (journal == main || last == null || last.damaged || last.awaitsBackup) {
            return false;
        }
        if (journal.index.liveBytes() > 0 || journal.index.segments().size() > 1) {
            return false;
        }
        String folder = folderOf(journal.directory);
        // The drops must be on disk first: an unlisted journal with holders is taken for damage.
        appender.appendEmptyFrame(journal);
        appender.append(main, List.of(delisting(folder)));
        others.remove(folder);
        discard(journal);
        erase(journal.directory);
        if (context.disk().list(journal.directory).isEmpty()) {
            context.disk().delete(journal.directory);
        }
        return true;
    }

    private Journal create(JournalLayout.Assignment assigned) {
        Path directory = assigned.directory();
        try {
            if (!discarded.contains(directory)
                    && !SegmentFormat.numbers(context.disk().list(directory)).isEmpty()) {
                Loggers.STORE.warn("{} has appeared since the start, and is left alone until the next", directory);
                return main;
            }
            context.disk().createDirectories(directory);
            erase(directory);
        } catch (IOException e) {
            throw appender.describe(directory, e);
        }
        Journal journal = new Journal(context, directory, assigned.settings(), new JournalIndex());
        try {
            appender.roll(journal);
            appender.append(main, List.of(listing(journal)));
        } catch (BrokerException e) {
            discard(journal);
            throw e;
        }
        others.put(folderOf(directory), journal);
        appender.askForCleaning(journal);
        return journal;
    }

    /** The oldest segment goes last, since any of the other files without it would be taken for damage. */
    private void erase(Path directory) throws IOException {
        Disk disk = context.disk();
        disk.delete(directory.resolve(ReserveFile.NAME));
        disk.delete(directory.resolve(SpareFile.NAME));
        disk.delete(directory.resolve(ActiveSegment.NEXT));
        disk.syncDirectory(directory);
        List<Long> numbers = SegmentFormat.numbers(disk.list(directory));
        for (int i = numbers.size() - 1; i >= 0; i--) {
            disk.delete(SegmentFormat.path(directory, numbers.get(i)));
            disk.syncDirectory(directory);
        }
        discarded.remove(directory);
    }

    private void discard(Journal journal) {
        discarded.add(journal.directory);
        appender.forget(journal);
        for (Segment segment : journal.index.segments()) {
            context.readers().retire(segment);
            context.space().changeUsed(-segment.length);
        }
    }

    private EncodedRecord listing(Journal journal) {
        Path parent = Objects.requireNonNull(journal.directory.getParent());
        String where = parent.equals(main.directory) ? "" : parent.toString();
        return RecordCodec.encode(
                new LogRecord.Value(LIST, folderOf(journal.directory), where.getBytes(StandardCharsets.UTF_8)));
    }

    private static EncodedRecord delisting(String folder) {
        return RecordCodec.encode(new LogRecord.Value(LIST, folder, null));
    }
}
