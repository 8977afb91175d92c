package dev.stowage.snapshot.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One condition of a label or node selector. */
public record Requirement(String key, Operator operator, List<String> values) {
    /** How a label's value is compared. */
    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GT,
        LT
    }

    public Requirement {
        values = List.copyOf(values);
    }

    /** The label has exactly this value. */
    public static Requirement equal(String key, String value) {
        return new Requirement(key, Operator.IN, List.of(value));
    }

    /** Whether a label's value, null when the label is absent, meets the condition. */
    public boolean accepts(@Nullable String value) {
        return switch (operator) {
            case IN -> value != null && values.contains(value);
            case NOT_IN -> value == null || !values.contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT -> value != null && compareAsIntegers(value) > 0;
            case LT -> value != null && compareAsIntegers(value) < 0;
        };
    }

    /** Zero, which is neither greater nor less, if either side is no integer. */
    private int compareAsIntegers(String value) {
        try {
            return Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)));
        } catch (NumberFormatException notAnInteger) {
            return 0;
        }
    }

    /** The condition as {@code kubectl --selector} spells it. */
    @Override
    public String toString() {
        String listed = String.join(",", values);
        return switch (operator) {
            case IN -> values.size() == 1 ? key + "=" + listed : key + " in (" + listed + ")";
            case NOT_IN -> values.size() == 1 ? key + "!=" + listed : key + " notin (" + listed + ")";
            case EXISTS -> key;
            case DOES_NOT_EXIST -> "!" + key;
            case GT -> key + ">" + listed;
            case LT -> key + "<" + listed;
        };
    }
}
