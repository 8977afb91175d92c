package dev.stowage.cli.internal.document;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** An object of the JSON and YAML forms, with its fields in order. A pod is written as {@code namespace/name}. */
public final class Tree {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    /** The value is a tree, a map, an iterable, a number, a boolean, null or text. An empty {@link Optional} leaves the field out. */
    public Tree put(String name, @Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            optional.ifPresent(present -> fields.put(name, present));
        } else {
            fields.put(name, value);
        }
        return this;
    }

    /** Leaves the field out unless the condition holds. */
    public Tree putIf(boolean condition, String name, Object value) {
        return condition ? put(name, value) : this;
    }

    public Tree putAll(Tree other) {
        fields.putAll(other.fields);
        return this;
    }

    public void writeTo(JsonGenerator out) {
        write(fields, out);
    }

    private static void write(@Nullable Object value, JsonGenerator out) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Tree tree) {
            tree.writeTo(out);
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            map.forEach((name, field) -> write(field, out.writeName(String.valueOf(name))));
            out.writeEndObject();
        } else if (value instanceof Iterable<?> elements) {
            out.writeStartArray();
            elements.forEach(element -> write(element, out));
            out.writeEndArray();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Integer || value instanceof Long) {
            out.writeNumber(((Number) value).longValue());
        } else if (value instanceof Number number) {
            out.writeNumber(new BigDecimal(
                    new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()));
        } else {
            out.writeString(value.toString());
        }
    }
}
