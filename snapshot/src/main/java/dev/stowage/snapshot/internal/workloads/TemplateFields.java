package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.kinds.EntryConverter;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod template's fields, in forms that are the same in a manifest and in what the API server stores for it.
 *
 * <p>The manifest alone decides the program: commands, environment, probes, hooks, mounts and volumes. So to leave out one of those
 * removes it. Any other field is a setting, which the API server or a webhook may fill in, and counts only if the manifest states it.
 */
final class TemplateFields {
    private static final Set<String> PROGRAM = Set.of(
            "command",
            "args",
            "env",
            "envFrom",
            "startupProbe",
            "readinessProbe",
            "livenessProbe",
            "lifecycle",
            "volumeMounts",
            "volumes");

    /** The API server spells these its own way, or derives them from other fields. */
    private static final Set<String> REWRITTEN =
            Set.of("resources", "overhead", "sizeLimit", "divisor", "hostPort", "pullPolicy");

    /** What the API server fills in within a probe, a port, a variable or a volume. */
    private static final Set<String> DEFAULTS = Set.of(
            "timeoutSeconds=1",
            "periodSeconds=10",
            "successThreshold=1",
            "failureThreshold=3",
            "scheme=HTTP",
            "path=/",
            "protocol=TCP",
            "apiVersion=v1",
            "defaultMode=420",
            "expirationSeconds=3600",
            "volumeMode=Filesystem",
            "iscsiInterface=default",
            "pool=rbd",
            "user=admin",
            "keyring=/etc/ceph/keyring",
            "cachingMode=ReadWrite",
            "fsType=ext4",
            "kind=Shared");

    private final Map<String, Object> tree;
    private final SortedMap<String, Object> program = new TreeMap<>();
    private final Map<String, @Nullable Object> settings = new HashMap<>();

    TemplateFields(PodTemplateSpec template) {
        tree = EntryConverter.treeOf(template);
        Map<?, ?> spec = new HashMap<>(mapping(tree.get("spec")));
        Stream.of(spec.remove("initContainers"), spec.remove("containers"))
                .flatMap(containers -> containers instanceof List<?> list ? list.stream() : Stream.empty())
                .map(TemplateFields::mapping)
                .forEach(container -> add(container.get("name") + ".", container));
        add("", spec);
    }

    /** Equal for two templates that have the same program. */
    String program() {
        return program.toString();
    }

    /** The settings that are stated, by name, such as {@code web.securityContext}. One that is switched off has null. */
    Map<String, @Nullable Object> settings() {
        return settings;
    }

    /** Whether this manifest's template leaves the stored one as it is. */
    boolean leavesAsItIs(TemplateFields stored) {
        return program().equals(stored.program()) && isPartOf("", tree, stored.tree);
    }

    private void add(String prefix, Map<?, ?> fields) {
        fields.forEach((key, value) -> {
            String name = key.toString();
            Object plain = plain(name, value);
            if (PROGRAM.contains(name)) {
                program.compute(prefix + name, (same, none) -> plain);
            } else if (isStated(value)) {
                settings.put(prefix + name, plain);
            }
        });
    }

    private static boolean isPartOf(String key, @Nullable Object stated, @Nullable Object stored) {
        if (REWRITTEN.contains(key) || !isStated(stated)) {
            return true;
        } else if (stated instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .allMatch(field -> isPartOf(
                            field.getKey().toString(),
                            field.getValue(),
                            mapping(stored).get(field.getKey())));
        } else if (stated instanceof List<?> items && stored instanceof List<?> others) {
            return items.size() == others.size()
                    && IntStream.range(0, items.size()).allMatch(i -> isPartOf("", items.get(i), others.get(i)));
        }
        return String.valueOf(plain(key, stated)).equals(String.valueOf(plain(key, stored)));
    }

    /** A field's value with its keys in order, less what the API server fills in or leaves out. Null if nothing is left. */
    private static @Nullable Object plain(String key, @Nullable Object value) {
        if (value == null || REWRITTEN.contains(key)) {
            return null;
        } else if (value instanceof Map<?, ?> fields) {
            SortedMap<String, Object> kept = new TreeMap<>();
            fields.forEach((name, field) -> kept.compute(name.toString(), (same, none) -> plain(same, field)));
            return kept.isEmpty() ? null : kept;
        } else if (value instanceof List<?> items) {
            return items.isEmpty()
                    ? null
                    : items.stream()
                            .map(item -> String.valueOf(plain("", item)))
                            .toList();
        }
        boolean isUnset =
                value.equals("") || value.equals(false) || (value instanceof Number number && number.longValue() == 0);
        return isUnset || DEFAULTS.contains(key + "=" + value) ? null : value;
    }

    /** Charts write an empty text or mapping for a setting that they leave to the cluster. */
    private static boolean isStated(@Nullable Object value) {
        return value != null && !value.equals("") && !value.equals(Map.of());
    }

    private static Map<?, ?> mapping(@Nullable Object value) {
        return value instanceof Map<?, ?> fields ? fields : Map.of();
    }
}
