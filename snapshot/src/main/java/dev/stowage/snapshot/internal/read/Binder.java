package dev.stowage.snapshot.internal.read;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills fabric8 objects from a parsed tree. Its errors carry the path of the field. For one thread. */
final class Binder {
    private final Lint lint;

    /** The keys and indexes that lead to the value at hand. A failure leaves them in place. */
    private final List<Object> path = new ArrayList<>();

    Binder(Lint lint) {
        this.lint = lint;
    }

    <T> T bind(Object tree, Class<T> type, Selection selection) {
        try {
            return type.cast(requireNonNull(value(tree, Shape.of(type), selection)));
        } catch (InputException problem) {
            throw path.isEmpty() ? problem : problem.inField(path());
        }
    }

    private @Nullable Object value(Object value, Shape shape, Selection selection) {
        return switch (shape.sort()) {
            case STRING -> Scalars.string(value);
            case BOOLEAN -> Scalars.bool(value);
            case INT -> Scalars.int32(value);
            case LONG -> Scalars.int64(value);
            case INT_OR_STRING -> Scalars.intOrString(value);
            case QUANTITY -> quantity(value);
            case LIST -> list(value, shape.element(), selection);
            case MAP -> map(mapping(value), shape.element(), selection);
            case BEAN -> bean(mapping(value), shape, selection);
            case ANY -> JavaTrees.toJava(value);
        };
    }

    private Object bean(Mapping mapping, Shape shape, Selection selection) {
        Object bean = shape.newBean();
        Map<String, Shape.Property> properties = shape.properties();
        for (int i = 0; i < mapping.size(); i++) {
            String key = mapping.key(i);
            Object value = mapping.value(i);
            Selection within = selection.field(key, mapping);
            if (within == null) {
                continue;
            }
            Shape.Property property = properties.get(key);
            path.add(key);
            if (property == null) {
                lint.unknownField(key, shape, this::path);
                shape.setOther(bean, key, JavaTrees.toJava(value));
            } else if (!Plain.isNull(value) || isCollection(property.shape())) {
                property.set(bean, value(value, property.shape(), within));
            } else if (!key.equals("kind") && !key.equals("apiVersion")) {
                // A null may override what a merge key brought.
                property.set(bean, null);
            }
            path.remove(path.size() - 1);
        }
        return bean;
    }

    private static boolean isCollection(Shape shape) {
        return shape.sort() == Shape.Sort.LIST || shape.sort() == Shape.Sort.MAP;
    }

    private Object map(Mapping mapping, Shape values, Selection selection) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < mapping.size(); i++) {
            Selection within = selection.field(mapping.key(i), mapping);
            if (within != null) {
                path.add(mapping.key(i));
                map.put(mapping.key(i), value(mapping.value(i), values, within));
                path.remove(path.size() - 1);
            }
        }
        return map;
    }

    private Object list(Object value, Shape elements, Selection selection) {
        if (Plain.isNull(value)) {
            return new ArrayList<>();
        }
        if (!(value instanceof List<?> list)) {
            throw Scalars.wrongType("a list", value);
        }
        List<@Nullable Object> bound = new ArrayList<>(list.size());
        for (int i = 0; i < list.size(); i++) {
            // A stray dash is no container or toleration.
            if (elements.sort() != Shape.Sort.BEAN || !Plain.isNull(list.get(i))) {
                path.add(i);
                bound.add(value(list.get(i), elements, selection));
                path.remove(path.size() - 1);
            }
        }
        return bound;
    }

    private Object quantity(Object value) {
        io.fabric8.kubernetes.api.model.Quantity quantity = Scalars.quantity(value);
        if (!path.isEmpty() && path.get(path.size() - 1) instanceof String resource) {
            lint.quantity(resource, quantity, this::path);
        }
        return quantity;
    }

    private static Mapping mapping(Object value) {
        if (value instanceof Mapping mapping) {
            return mapping;
        }
        if (Plain.isNull(value)) {
            return new Mapping(1);
        }
        throw Scalars.wrongType("a mapping", value);
    }

    private String path() {
        StringBuilder text = new StringBuilder();
        for (Object step : path) {
            text.append(step instanceof Integer ? "[" + step + "]" : (text.isEmpty() ? "" : ".") + step);
        }
        return text.toString();
    }
}
