package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Converts fabric8's quantities from their text, since its own arithmetic is inexact and slow. */
public final class Quantities {
    private Quantities() {}

    /** A quantity that may not be negative. Null is zero, as in Kubernetes. */
    public static Quantity of(String field, io.fabric8.kubernetes.api.model.@Nullable Quantity quantity) {
        if (quantity == null) {
            return Quantity.ZERO;
        }
        try {
            return parse(Fields.text(quantity.getAmount()).concat(Fields.text(quantity.getFormat())));
        } catch (InputException problem) {
            throw problem.inField(field);
        }
    }

    /** A list of resources or counters, in a new map that the caller may change. */
    public static SortedMap<String, Quantity> byName(
            String field, @Nullable Map<String, io.fabric8.kubernetes.api.model.Quantity> quantities) {
        SortedMap<String, Quantity> converted = new TreeMap<>();
        addAbsent(converted, field, quantities);
        return converted;
    }

    /** Converts all the quantities, and adds those whose names the map does not have. */
    static void addAbsent(
            Map<String, Quantity> map,
            String field,
            @Nullable Map<String, io.fabric8.kubernetes.api.model.Quantity> quantities) {
        if (quantities == null || quantities.isEmpty()) {
            return;
        }
        try {
            for (var entry : quantities.entrySet()) {
                map.putIfAbsent(entry.getKey(), of(entry.getKey(), entry.getValue()));
            }
        } catch (InputException problem) {
            throw problem.inField(field);
        }
    }

    private static Quantity parse(String text) {
        Quantity quantity = Quantity.parse(text);
        if (quantity.signum() < 0) {
            throw new InputException('"' + text + "\" is negative; it must be zero or more");
        }
        return quantity;
    }
}
