package dev.stowage.snapshot.internal.read;

import io.fabric8.kubernetes.api.model.IntOrString;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How a fabric8 type is filled. Its fields are found when a value first needs them, where Jackson would inspect all
 * the types that a Pod can reach before it reads the first. Thread-safe.
 */
final class Shape {
    /** The sorts of Java type in fabric8's model. */
    enum Sort {
        STRING,
        BOOLEAN,
        INT,
        LONG,
        QUANTITY,
        INT_OR_STRING,
        LIST,
        MAP,
        ANY,
        BEAN
    }

    /** A field of a bean. */
    record Property(Field field, Shape shape) {
        void set(Object bean, @Nullable Object value) {
            try {
                field.set(bean, value);
            } catch (IllegalAccessException e) {
                throw new LinkageError("cannot set " + field, e);
            }
        }
    }

    private record Bean(Constructor<?> constructor, Map<String, Property> properties) {}

    private static final Map<Type, Shape> KNOWN = new ConcurrentHashMap<>();
    private static final String OTHER_FIELDS = "additionalProperties";

    private final Type type;
    private final Sort sort;

    // Threads that race to fill these compute equal values, whose fields are final or filled in the same way.
    private @Nullable Shape element;
    private @Nullable Bean bean;

    private Shape(Type type) {
        this.type = type;
        this.sort = sortOf(type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    static Shape of(Type type) {
        return KNOWN.computeIfAbsent(type, Shape::new);
    }

    Sort sort() {
        return sort;
    }

    boolean is(Class<?> other) {
        return type.equals(other);
    }

    /** The shape of a list's elements or a map's values. */
    Shape element() {
        Shape known = element;
        if (known == null) {
            Type[] arguments = type instanceof ParameterizedType generic
                    ? generic.getActualTypeArguments()
                    : new Type[] {Object.class};
            known = of(arguments[arguments.length - 1]);
            element = known;
        }
        return known;
    }

    /** A bean's fields, by their names in JSON. */
    Map<String, Property> properties() {
        return bean().properties();
    }

    Object newBean() {
        try {
            return bean().constructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot create " + type, e);
        }
    }

    /** Keeps a field that the model does not know. */
    void setOther(Object target, String name, @Nullable Object value) {
        try {
            target.getClass()
                    .getMethod("setAdditionalProperty", String.class, Object.class)
                    .invoke(target, name, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type + " is not a fabric8 type", e);
        }
    }

    private Bean bean() {
        Bean known = bean;
        if (known == null) {
            known = inspect((Class<?>) type);
            bean = known;
        }
        return known;
    }

    private static Bean inspect(Class<?> type) {
        Map<String, Property> properties = new HashMap<>();
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.getName().equals(OTHER_FIELDS)) {
                field.setAccessible(true);
                properties.put(jsonName(field), new Property(field, of(field.getGenericType())));
            }
        }
        try {
            return new Bean(type.getConstructor(), properties);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type + " is not a fabric8 type", e);
        }
    }

    /** Reading the annotations would slow the start; a test checks that this rule agrees with them. */
    private static String jsonName(Field field) {
        String name = field.getName();
        if (name.equals("port") && field.getDeclaringClass().getName().endsWith(".DaemonEndpoint")) {
            return "Port";
        }
        return name.startsWith("_") ? name.substring(1) : name;
    }

    private static Sort sortOf(Type raw) {
        return switch (raw.getTypeName()) {
            case "java.lang.String" -> Sort.STRING;
            case "java.lang.Boolean" -> Sort.BOOLEAN;
            case "java.lang.Integer" -> Sort.INT;
            case "java.lang.Long" -> Sort.LONG;
            case "java.util.List" -> Sort.LIST;
            case "java.util.Map" -> Sort.MAP;
            case "java.lang.Object" -> Sort.ANY;
            case "io.fabric8.kubernetes.api.model.Quantity" -> Sort.QUANTITY;
            default -> raw.equals(IntOrString.class) ? Sort.INT_OR_STRING : Sort.BEAN;
        };
    }
}
