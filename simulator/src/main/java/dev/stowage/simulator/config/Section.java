package dev.stowage.simulator.config;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value of a configuration, which may be absent, with the path that errors and warnings name it by. */
record Section(String path, @Nullable Object value) {
    static Section root(Map<String, ?> fields) {
        return new Section("", fields);
    }

    boolean isPresent() {
        return value != null;
    }

    Section get(String field) {
        return new Section(path.isEmpty() ? field : path + "." + field, fields().get(field));
    }

    /** Refuses any other field, as kube-scheduler does. */
    Section withOnly(Collection<String> known) {
        for (String field :
                fields().keySet().stream().map(Object::toString).sorted().toList()) {
            if (!known.contains(field)) {
                throw get(field).fault("is not a field here" + Suggestions.didYouMean(field, known));
            }
        }
        return this;
    }

    Section withOnly(String... known) {
        return withOnly(List.of(known));
    }

    private Map<?, ?> fields() {
        return as(Map.class, "a mapping").orElse(Map.of());
    }

    List<Section> items() {
        List<?> items = as(List.class, "a list").orElse(List.of());
        return IntStream.range(0, items.size())
                .mapToObj(i -> new Section(path + "[" + i + "]", items.get(i)))
                .toList();
    }

    String text() {
        return as(String.class, "a string").filter(text -> !text.isEmpty()).orElseThrow(() -> fault("is required"));
    }

    /** One of the choices; the first if the value is absent. */
    String oneOf(String... choices) {
        return isPresent() ? Fields.oneOf(path, text(), choices) : choices[0];
    }

    boolean isTrue() {
        return as(Boolean.class, "true or false").orElse(false);
    }

    OptionalInt number(int least, int most) {
        Number number = as(Number.class, "a whole number").orElse(null);
        if (number == null) {
            return OptionalInt.empty();
        }
        if (number.doubleValue() != number.intValue() || number.intValue() < least || number.intValue() > most) {
            throw fault("must be a whole number from " + least + " to " + most + ", not " + number);
        }
        return OptionalInt.of(number.intValue());
    }

    /** The value as a fabric8 type, converted. */
    <T, R> R convert(Class<T> type, Function<T, R> conversion) {
        return Fields.in(path, () -> conversion.apply(DumpReader.bind(fields(), type)));
    }

    private <T> Optional<T> as(Class<T> type, String expected) {
        if (value != null && !type.isInstance(value)) {
            throw fault("must be " + expected);
        }
        return Optional.ofNullable(value).map(type::cast);
    }

    InputException fault(String problem) {
        return new InputException(problem).inField(path);
    }

    String warning(String problem) {
        return SchedulerConfiguration.KIND + ": " + path + ": " + problem;
    }
}
