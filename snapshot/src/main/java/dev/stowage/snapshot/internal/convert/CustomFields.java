package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.internal.read.DumpReader;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a custom resource by their paths, such as {@code spec.replicas}, which errors then name. */
public record CustomFields(GenericKubernetesResource object) {
    public @Nullable Object at(String path) {
        Object value = object.getAdditionalProperties();
        for (String name : Pattern.compile("\\.").splitAsStream(path).toList()) {
            value = value instanceof Map<?, ?> mapping ? mapping.get(name) : null;
        }
        return value;
    }

    /** The field as a fabric8 type, a string, an integer or a boolean. */
    public <T> @Nullable T get(String path, Class<T> type) {
        Object value = at(path);
        return value == null ? null : Fields.in(path, () -> DumpReader.bind(value, type));
    }

    public <T> List<T> list(String path, Class<T> type) {
        return at(path) instanceof List<?> items
                ? Fields.each(path, new ArrayList<Object>(items), item -> DumpReader.bind(item, type))
                : List.of();
    }
}
