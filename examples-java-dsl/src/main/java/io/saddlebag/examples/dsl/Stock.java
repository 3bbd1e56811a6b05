package io.saddlebag.examples.dsl;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** What the shop in the poison message example can ship. */
public final class Stock {
    private final Set<String> products = new CopyOnWriteArraySet<>(List.of("saddle", "bridle"));

    public void check(String product) {
        if (!products.contains(product)) {
            throw new IllegalArgumentException("No such product: " + product);
        }
    }

    public void add(String product) {
        products.add(product);
    }
}
