package dev.stowage.estimator.internal;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mapping in one of Stowage's own kinds. Unlike in Kubernetes' kinds, an unknown field is an error. */
public final class StrictFields {
    private final Map<?, ?> fields;

    private StrictFields(Map<?, ?> fields) {
        this.fields = fields;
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
        return new StrictFields(fields);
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
        return value == null ? Optional.empty() : Optional.of(Fields.in(name, () -> conversion.apply(value)));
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
