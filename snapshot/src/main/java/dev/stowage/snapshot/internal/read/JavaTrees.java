package dev.stowage.snapshot.internal.read;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between parsed trees and the maps, lists, strings, booleans and numbers that untyped fields hold. */
final class JavaTrees {
    private JavaTrees() {}

    /** Whole numbers become Integer or Long, others BigDecimal. Maps cannot be changed. */
    static @Nullable Object toJava(Object value) {
        if (value instanceof Mapping mapping) {
            return new Written(mapping);
        }
        if (value instanceof List<?> list) {
            List<@Nullable Object> elements = new ArrayList<>(list.size());
            list.forEach(element -> elements.add(toJava(element)));
            return elements;
        }
        if (value instanceof Plain plain) {
            return Plain.isNull(plain) ? null : scalar(plain);
        }
        return value;
    }

    static Object fromJava(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return mapping(map);
        }
        if (value instanceof Collection<?> elements) {
            return elements.stream().map(JavaTrees::fromJava).toList();
        }
        if (value == null) {
            return Plain.NULL;
        }
        return value instanceof String ? value : new Plain(value.toString());
    }

    static Mapping mapping(Map<?, ?> map) {
        if (map instanceof Written written) {
            return written.source;
        }
        Mapping mapping = new Mapping(1);
        map.forEach((key, value) -> mapping.add(String.valueOf(key), fromJava(value), 1));
        return mapping;
    }

    private static Object scalar(Plain plain) {
        Optional<Boolean> bool = plain.bool();
        return bool.isPresent()
                ? bool.get()
                : plain.number().map(JavaTrees::narrow).orElse(plain.text());
    }

    private static Object narrow(BigDecimal number) {
        int bits = number.toBigInteger().bitLength();
        if (number.scale() > 0 || bits >= Long.SIZE) {
            return number;
        }
        if (bits < Integer.SIZE) {
            return number.intValue();
        }
        return number.longValue();
    }

    /** A map that knows its source, so that binding it later still sees {@code no} and {@code 007} as written. */
    private static final class Written extends java.util.AbstractMap<String, @Nullable Object> {
        private final Mapping source;
        private final Map<String, @Nullable Object> entries = new LinkedHashMap<>();

        Written(Mapping source) {
            this.source = source;
            for (int i = 0; i < source.size(); i++) {
                entries.put(source.key(i), toJava(source.value(i)));
            }
        }

        @Override
        public Set<Map.Entry<String, @Nullable Object>> entrySet() {
            return Collections.unmodifiableMap(entries).entrySet();
        }

        @Override
        public @Nullable Object get(@Nullable Object key) {
            return entries.get(key);
        }
    }
}
