package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads fabric8 fields, any of which may be null, and adds the field's path to what goes wrong in it. */
public final class Fields {
    private Fields() {}

    public static String text(@Nullable String value) {
        return value == null ? "" : value;
    }

    public static String text(@Nullable String value, String fallback) {
        return value == null || value.isEmpty() ? fallback : value;
    }

    public static boolean isTrue(@Nullable Boolean value) {
        return value != null && value;
    }

    public static boolean isEmpty(@Nullable Collection<?> values) {
        return values == null || values.isEmpty();
    }

    public static String required(String field, @Nullable String value) {
        if (value == null || value.isEmpty()) {
            throw new InputException("is required").inField(field);
        }
        return value;
    }

    public static <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw new InputException("is required").inField(field);
        }
        return value;
    }

    /** The value, which must be one of those allowed. */
    public static String oneOf(String field, @Nullable String value, String... allowed) {
        for (String candidate : allowed) {
            if (candidate.equals(text(value))) {
                return candidate;
            }
        }
        String choices = Stream.of(allowed).filter(name -> !name.isEmpty()).collect(Collectors.joining(", "));
        throw new InputException('"' + text(value) + "\" is not one of " + choices).inField(field);
    }

    /** The elements that are not null. */
    public static <T> List<T> list(@Nullable List<T> values) {
        if (values == null || values.isEmpty()) {
            return List.of();
        }
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) == null) {
                return values.stream().filter(Objects::nonNull).toList();
            }
        }
        return values;
    }

    public static <V> Map<String, V> map(@Nullable Map<String, V> values) {
        return values == null ? Map.of() : values;
    }

    /** Converts one field. */
    public static <R> R in(String field, Supplier<R> conversion) {
        try {
            return conversion.get();
        } catch (InputException problem) {
            throw problem.inField(field);
        }
    }

    /** Converts the elements of a list that are not null. */
    public static <T, R> List<R> each(String field, @Nullable List<T> values, Function<T, R> conversion) {
        if (values == null || values.isEmpty()) {
            return List.of();
        }
        if (values.size() == 1 && values.get(0) != null) {
            return List.of(element(field, values, 0, conversion));
        }
        List<R> converted = new ArrayList<>(values.size());
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) != null) {
                converted.add(element(field, values, i, conversion));
            }
        }
        return List.copyOf(converted);
    }

    private static <T, R> R element(String field, List<T> values, int index, Function<T, R> conversion) {
        try {
            return conversion.apply(values.get(index));
        } catch (InputException problem) {
            throw problem.inField(field + "[" + index + "]");
        }
    }

    /** A number that may be absent, but not negative. */
    public static OptionalInt count(String field, @Nullable Integer value) {
        if (value != null && value < 0) {
            throw new InputException("must be zero or more, not " + value).inField(field);
        }
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }
}
