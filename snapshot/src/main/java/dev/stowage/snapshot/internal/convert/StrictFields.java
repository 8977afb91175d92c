package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A mapping in an object that has no fabric8 type. Every error names its field's path.
 * In Stowage's own kinds and the scheduler's an unknown field is an error; other projects' are {@link #open}.
 */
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
        return open(value).withOnly(List.of(known));
    }

    /** The open mapping at a custom resource's {@code spec}. */
    public static StrictFields specOf(GenericKubernetesResource object) {
        return open(object.getAdditionalProperties()).child("spec");
    }

    /** Refuses any other field. */
    public StrictFields withOnly(Collection<String> known) {
        for (String name :
                new TreeSet<>(fields.keySet().stream().map(String::valueOf).toList())) {
            if (!known.contains(name)) {
                String hint = Suggestions.didYouMean(name, known);
                throw fault(
                        name,
                        "unknown field" + (hint.isEmpty() ? "; the fields are " + String.join(", ", known) : hint));
            }
        }
        return this;
    }

    public StrictFields withOnly(String... known) {
        return withOnly(List.of(known));
    }

    /** Where this mapping is in its object, such as {@code profiles[0].plugins}. */
    public String path() {
        return path.isEmpty() ? "" : path.substring(0, path.length() - 1);
    }

    public InputException fault(String name, String problem) {
        return new InputException(problem).inField(path + name);
    }

    public boolean has(String name) {
        return fields.get(name) != null;
    }

    /** The open mappings of a list, which may be absent. */
    public List<StrictFields> children(String name) {
        List<Map<?, ?>> items =
                this.<Map<?, ?>>list(name, StrictFields::mapping).orElse(List.of());
        return IntStream.range(0, items.size())
                .mapToObj(i -> new StrictFields(items.get(i), path + name + "[" + i + "]."))
                .toList();
    }

    public String requiredText(String name) {
        return Fields.required(path + name, text(name));
    }

    /** One of the choices; the first if the field is absent. */
    public String oneOf(String name, String... choices) {
        return has(name) ? Fields.oneOf(path + name, text(name), choices) : choices[0];
    }

    public boolean isTrue(String name) {
        return bound(name, Boolean.class).orElse(false);
    }

    /** A field as a fabric8 type or a scalar, read as in a file. */
    public <T> Optional<T> bound(String name, Class<T> type) {
        return get(name, value -> DumpReader.bind(value, type));
    }

    /** This mapping as a fabric8 type, converted. */
    public <T, R> R convert(Class<T> type, Function<T, R> conversion) {
        return Fields.in(path(), () -> conversion.apply(DumpReader.bind(fields, type)));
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

    public OptionalInt integer(String name, int least, int most) {
        int number = integer(name).orElse(least);
        if (number < least || number > most) {
            throw fault(name, "must be a whole number from " + least + " to " + most + ", not " + number);
        }
        return has(name) ? OptionalInt.of(number) : OptionalInt.empty();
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
