package io.saddlebag.benchmarks.compare;

/**
 * A contender with one tuning.
 *
 * @param tuning knobs as {@code name=value:name=value}, or empty for none
 */
record Entrant(Contender contender, String tuning) {
    String title() {
        return tuning.isEmpty() ? contender.title : contender.title + " (" + tuning + ")";
    }
}
