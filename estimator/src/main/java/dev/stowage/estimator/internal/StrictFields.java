package dev.stowage.estimator.internal;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mapping in an object that has no fabric8 type. In Stowage's own kinds an unknown field is an error; other projects' are {@link #open}. */
public final class StrictFields {
    private final Map<?, ?> fields;

    private final String path;

    private StrictFields(Map<?, ?> fields, String path) {
        this.fields = fields;
        this.path = path;
    }

    /** A mapping that may have any fields. Null is an empty one. */
    public static StrictFields open(@Nullable Object value) {
        return new StrictFields(mapping(value), "");
    }

    /** An open mapping within this one. A field that looks like a slip for one of those that matter is refused. */
    public StrictFields child(String name, String... important) {
        Map<?, ?> child = get(name, StrictFields::mapping).orElse(Map.of());
        for (Object field : child.keySet()) {
            String key = String.valueOf(field);
            String hint = List.of(important).contains(key) ? "" : Suggestions.didYouMean(key, List.of(important));
            if (!hint.isEmpty()) {
                throw new InputException("unknown field" + hint).inField(path + name + "." + key);
            }
        }
        return new StrictFields(child, path + name + ".");
    }

    /** A scalar as text, or an empty string. */
    public String text(String name) {
        return get(name, value -> {
                    if (value instanceof Map || value instanceof List) {
                        throw new InputException("must be text");
                    }
                    return value.toString();
                })
                .orElse("");
    }

    /** Converts the values of a mapping. A key without a value has an empty string. */
    public <T> SortedMap<String, T> entries(String name, Function<Object, T> conversion) {
        StrictFields child = child(name);
        SortedMap<String, T> entries = new TreeMap<>();
        child.fields.forEach((key, value) -> entries.put(
                String.valueOf(key), Fields.in(child.path + key, () -> conversion.apply(value == null ? "" : value))));
        return entries;
    }

    /** Null is an empty mapping. */
    public static StrictFields of(@Nullable Object value, String... known) {
        Map<?, ?> fields = mapping(value);
        for (String name :
                new TreeSet<>(fields.keySet().stream().map(String::valueOf).toList())) {
            if (!List.of(known).contains(name)) {
                String hint = Suggestions.didYouMean(name, List.of(known));
                throw new InputException("unknown field"
                                + (hint.isEmpty() ? "; the fields are " + String.join(", ", known) : hint))
                        .inField(name);
            }
        }
        return new StrictFields(fields, "");
    }

    public static Map<?, ?> mapping(@Nullable Object value) {
        if (value != null && !(value instanceof Map)) {
            throw new InputException("must be a mapping");
        }
        return value == null ? Map.of() : (Map<?, ?>) value;
    }

    /** Converts a field, if it is there and not null. */
    public <T> Optional<T> get(String name, Function<Object, T> conversion) {
        Object value = fields.get(name);
        return value == null ? Optional.empty() : Optional.of(Fields.in(path + name, () -> conversion.apply(value)));
    }

    /** Converts the elements of a list, if it is there. */
    public <T> Optional<List<T>> list(String name, Function<Object, T> conversion) {
        return get(name, value -> {
            if (!(value instanceof List<?> elements)) {
                throw new InputException("must be a list");
            }
            return Fields.each("", new ArrayList<Object>(elements), conversion);
        });
    }

    /** A number that is not negative. */
    public Optional<BigDecimal> amount(String name) {
        return get(name, value -> notNegative(number(value)));
    }

    /** A whole number that is not negative. */
    public Optional<Integer> count(String name) {
        return get(name, value -> whole(notNegative(number(value))));
    }

    public Optional<Integer> integer(String name) {
        return get(name, value -> whole(number(value)));
    }

    private static BigDecimal number(Object value) {
        String text = value.toString();
        if (!text.matches("[+-]?(\\d{1,18}(\\.\\d{0,18})?|\\.\\d{1,18})([eE][+-]?\\d{1,2})?")) {
            throw new InputException(
                    value instanceof Map || value instanceof List
                            ? "must be a number"
                            : '"' + text + "\" is not a number");
        }
        return new BigDecimal(text);
    }

    private static BigDecimal notNegative(BigDecimal number) {
        if (number.signum() < 0) {
            throw new InputException("must be zero or more, not " + number);
        }
        return number;
    }

    private static int whole(BigDecimal number) {
        try {
            return number.intValueExact();
        } catch (ArithmeticException notWhole) {
            throw new InputException("must be a whole number up to " + Integer.MAX_VALUE + ", not " + number);
        }
    }
}
