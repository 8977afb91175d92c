package dev.stowage.dra.internal;

import dev.stowage.snapshot.model.Quantity;
import java.util.List;

/** Amounts to take from an {@link Account}, each from one of its positions. */
record Draw(List<Part> parts) {
    static final Draw NOTHING = new Draw(List.of());

    record Part(int position, Quantity amount) {}

    boolean isEmpty() {
        return parts.isEmpty();
    }
}
