package io.saddlebag.benchmarks.soak;

import io.saddlebag.benchmarks.report.Finding;
import io.saddlebag.benchmarks.report.Numbers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The accounts of all flows, kept from the lines that the broker's JVMs write. */
final class Books {
    private static final int SHOWN_IDS = 5;

    private final Map<Flow, List<Account>> accounts = new EnumMap<>(Flow.class);
    private int nextId;

    void read(String line) {
        String[] words = line.split(" ", -1);
        Event event = Event.valueOf(words[0]);
        List<Account> copies = accountsOf(Flow.valueOf(words[1]));
        int id = Integer.parseInt(words[3]);
        if (event == Event.OFFERED || event == Event.CONFIRMED) {
            copies.forEach(account -> account.record(event, id));
            nextId = Math.max(nextId, id + 1);
        } else {
            copies.get(Integer.parseInt(words[2])).record(event, id);
        }
    }

    void brokerKilled() {
        accounts.values().forEach(copies -> copies.forEach(Account::brokerKilled));
    }

    /** An id above all that any flow has used. */
    int nextId() {
        return nextId;
    }

    List<Finding> findings() {
        long settled = 0;
        long excused = 0;
        boolean allFlowed = true;
        for (Flow flow : Flow.values()) {
            for (Account account : accountsOf(flow)) {
                settled += account.settled();
                excused += account.excused();
                allFlowed &= account.settled() > 0;
            }
        }
        return List.of(
                new Finding("Deliveries settled", Numbers.format((double) settled), "some for every reader", allFlowed),
                Finding.of("Being settled, or not persistent, at a kill, and not seen again", Numbers.format((double)
                        excused)),
                none("Lost", Account::lost),
                none("Doubled", Account::doubled),
                none("Delivered but never sent", Account::unknown));
    }

    private Finding none(String name, Function<Account, BitSet> wrong) {
        List<String> ids = new ArrayList<>();
        accounts.forEach((flow, copies) ->
                copies.forEach(account -> wrong.apply(account).stream().forEach(id -> ids.add(flow + " " + id))));
        String first = ids.stream().limit(SHOWN_IDS).collect(Collectors.joining(", ", " (", ")"));
        return new Finding(name, ids.size() + (ids.isEmpty() ? "" : first), "0", ids.isEmpty());
    }

    private List<Account> accountsOf(Flow flow) {
        return accounts.computeIfAbsent(
                flow,
                absent -> Stream.generate(() -> new Account(flow.isPersistent()))
                        .limit(flow.copies)
                        .toList());
    }
}
