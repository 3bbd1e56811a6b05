package io.saddlebag.internal.store.journal;

import io.saddlebag.internal.store.Change;
import io.saddlebag.internal.store.Holder;
import io.saddlebag.internal.store.Recovered;
import io.saddlebag.internal.store.Summary;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a store should hold, worked out in the plainest way. */
record Model(Map<Long, Holder> holders, Map<Long, Map<Long, Recovered.Entry>> entries, Map<String, String> values) {
    Model() {
        this(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    }

    static Model of(Recovered recovered) {
        Model model = new Model(new TreeMap<>(recovered.holders), new TreeMap<>(), new TreeMap<>(recovered.values));
        for (Holder holder : recovered.holders.values()) {
            model.entries.put(holder.id(), new TreeMap<>());
            recovered.entries(holder).forEach(entry -> model.entriesOf(holder).put(entry.key(), entry));
        }
        return model;
    }

    Model copy() {
        Model copy = new Model(new TreeMap<>(holders), new TreeMap<>(), new TreeMap<>(values));
        entries.forEach((holder, own) -> copy.entries.put(holder, new TreeMap<>(own)));
        return copy;
    }

    /** Those of an unknown holder are thrown away. */
    Map<Long, Recovered.Entry> entriesOf(Holder holder) {
        return entries.getOrDefault(holder.id(), new TreeMap<>());
    }

    void apply(List<Change> batch) {
        batch.forEach(this::apply);
    }

    private void apply(Change change) {
        if (change instanceof Change.Declare declare) {
            holders.put(declare.holder().id(), declare.holder());
            entries.putIfAbsent(declare.holder().id(), new TreeMap<>());
        } else if (change instanceof Change.Drop drop) {
            holders.remove(drop.holder().id());
            entries.remove(drop.holder().id());
        } else if (change instanceof Change.Add add) {
            Recovered.Entry entry = new Recovered.Entry(add.key(), add.summary(), 0);
            add.holders().forEach(holder -> entriesOf(holder).put(add.key(), entry));
        } else if (change instanceof Change.Remove remove) {
            entriesOf(remove.holder()).remove(remove.key());
        } else if (change instanceof Change.Update update) {
            entriesOf(update.holder()).computeIfPresent(update.key(), (key, entry) -> updated(entry, update));
        } else if (change instanceof Change.Put put) {
            values.compute(
                    put.space() + "/" + put.name(),
                    (name, old) -> put.value() == null ? null : new String(put.value(), StandardCharsets.UTF_8));
        }
    }

    private static Recovered.Entry updated(Recovered.Entry entry, Change.Update update) {
        Summary was = entry.summary();
        Summary now = new Summary(
                was.priority(), was.grouped(), was.arrival(), was.expiration(), update.notBefore(), was.tag());
        return new Recovered.Entry(entry.key(), now, update.count());
    }
}
