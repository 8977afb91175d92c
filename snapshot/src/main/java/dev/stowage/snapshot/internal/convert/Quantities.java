package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Converts fabric8's quantities from their text, since its own arithmetic is inexact and slow. */
public final class Quantities {
    private static final int MAX_REMEMBERED = 1 << 14;

    /** A cluster spells few distinct quantities, so nearly every one is found here. */
    private static final Map<Spelling, Quantity> PARSED = new ConcurrentHashMap<>();

    private record Spelling(String amount, String suffix) {}

    private Quantities() {}

    /** A quantity that may not be negative. Null is zero, as in Kubernetes. */
    public static Quantity of(String field, io.fabric8.kubernetes.api.model.@Nullable Quantity quantity) {
        if (quantity == null) {
            return Quantity.ZERO;
        }
        Spelling spelling = new Spelling(Fields.text(quantity.getAmount()), Fields.text(quantity.getFormat()));
        Quantity known = PARSED.get(spelling);
        if (known == null) {
            known = Fields.in(field, () -> parse(spelling.amount() + spelling.suffix()));
            if (PARSED.size() >= MAX_REMEMBERED) {
                PARSED.clear();
            }
            PARSED.put(spelling, known);
        }
        return known;
    }

    /** A list of resources or counters, in a new map that the caller may change. */
    public static SortedMap<String, Quantity> byName(
            String field, @Nullable Map<String, io.fabric8.kubernetes.api.model.Quantity> quantities) {
        SortedMap<String, Quantity> converted = new TreeMap<>();
        try {
            Fields.map(quantities).forEach((name, quantity) -> converted.put(name, of(name, quantity)));
        } catch (InputException problem) {
            throw problem.inField(field);
        }
        return converted;
    }

    private static Quantity parse(String text) {
        Quantity quantity = Quantity.parse(text);
        if (quantity.signum() < 0) {
            throw new InputException('"' + text + "\" is negative; it must be zero or more");
        }
        return quantity;
    }
}
