package dev.stowage.dra.internal.cel;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import dev.cel.runtime.CelFunctionBinding;
import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.DeviceProperties;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The variable {@code device}: its type, and its value for one device. */
final class DeviceVariable {
    static final String NAME = "device";

    private static final ImmutableMap<String, CelType> FIELDS = ImmutableMap.of(
            "driver",
            SimpleType.STRING,
            "allowMultipleAllocations",
            SimpleType.BOOL,
            "attributes",
            byDomain(SimpleType.DYN),
            "capacity",
            byDomain(QuantityFunctions.TYPE));

    static final CelType TYPE =
            StructType.create("kubernetes.DRADevice", FIELDS.keySet(), field -> Optional.ofNullable(FIELDS.get(field)));

    static final CelTypeProvider TYPES = new CelTypeProvider() {
        @Override
        public ImmutableCollection<CelType> types() {
            return ImmutableList.of(TYPE);
        }

        @Override
        public Optional<CelType> findType(String name) {
            return Optional.of(TYPE).filter(type -> type.name().equals(name));
        }
    };

    /** Replaces CEL's own {@code in}, which looks a key up and so would find every domain. */
    static final CelFunctionBinding IN_MAP =
            CelFunctionBinding.from("in_map", Object.class, Map.class, (key, map) -> map.containsKey(key));

    /** Looking up an unknown domain gives an empty map, though the domain is not {@code in} this one. */
    private static final class Domains extends AbstractMap<String, Map<String, Object>> {
        private final Map<String, Map<String, Object>> known = new LinkedHashMap<>();

        void add(String defaultDomain, String name, Object value) {
            int slash = name.indexOf('/');
            known.computeIfAbsent(slash < 0 ? defaultDomain : name.substring(0, slash), domain -> new LinkedHashMap<>())
                    .put(name.substring(slash + 1), value);
        }

        @Override
        public Map<String, Object> get(Object domain) {
            return known.getOrDefault(domain, Map.of());
        }

        @Override
        public Set<Map.Entry<String, Map<String, Object>>> entrySet() {
            return known.entrySet();
        }
    }

    private DeviceVariable() {}

    /** Throws {@link IllegalArgumentException} if a version attribute is malformed. */
    static Map<String, Object> of(DeviceProperties device) {
        Domains attributes = new Domains();
        device.attributes().forEach((name, attribute) -> attributes.add(device.driver(), name, value(attribute)));
        Domains capacity = new Domains();
        device.capacity().forEach((name, amount) -> capacity.add(device.driver(), name, amount.value()));
        return Map.of(
                "driver",
                device.driver(),
                "allowMultipleAllocations",
                device.allowsMultipleAllocations(),
                "attributes",
                attributes,
                "capacity",
                capacity);
    }

    private static Object value(Attribute attribute) {
        return switch (attribute.type()) {
            case BOOL -> Boolean.valueOf(attribute.text());
            case INT -> Long.valueOf(attribute.text());
            case STRING -> attribute.text();
            case VERSION -> SemanticVersion.parse(attribute.text());
        };
    }

    private static CelType byDomain(CelType values) {
        return MapType.create(SimpleType.STRING, MapType.create(SimpleType.STRING, values));
    }
}
