package dev.stowage.dra.internal;

import dev.stowage.snapshot.model.Quantity;
import java.util.List;

/** Amounts to take from an {@link AmountsLeft}, each from one of its positions. */
record Consumption(List<Part> parts) {
    static final Consumption NOTHING = new Consumption(List.of());

    record Part(int position, Quantity amount) {}

    boolean isEmpty() {
        return parts.isEmpty();
    }
}
