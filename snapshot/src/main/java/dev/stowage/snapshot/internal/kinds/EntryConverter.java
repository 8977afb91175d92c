package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PodConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Converts each object as it arrives, so that the large fabric8 form can be dropped. Safe for several threads, unless it is {@link #forOneThread}. */
public final class EntryConverter {
    private final CoreConverter core;
    private final DeviceConverter devices;
    private final Function<Pod, PodInfo> pods;

    public EntryConverter() {
        this(new CoreConverter());
    }

    public EntryConverter(CoreConverter core) {
        this.core = core;
        devices = new DeviceConverter();
        pods = core::pod;
    }

    private EntryConverter(EntryConverter shared, PodConverter pods) {
        core = shared.core;
        devices = shared.devices;
        this.pods = pods::convert;
    }

    /** A faster converter that shares its values with this one, for one thread and one input. */
    public EntryConverter forOneThread(PodConverter podsInARow) {
        return new EntryConverter(this, podsInARow);
    }

    public CoreConverter core() {
        return core;
    }

    DeviceConverter devices() {
        return devices;
    }

    PodInfo pod(Pod pod) {
        return pods.apply(pod);
    }

    /**
     * Null for a kind that Stowage does not read. The object may be generic, or of an older version.
     *
     * @throws InputException naming the field
     */
    public @Nullable ObjectEntry convert(HasMetadata given, @Nullable Object origin) {
        if (given instanceof Pod pod) {
            PodInfo info = pod(pod);
            ObjectEntry entry = entry(Kinds.POD, info.key(), pod, origin, info);
            return CoreConverter.dependsOnVersion(pod, info)
                    ? new ObjectEntry(Kinds.POD, info.key(), entry.version(), origin, info, pod)
                    : entry;
        }
        Kind<?> kind = Kinds.of(given).orElse(null);
        if (kind == null || UnreadObjects.lacksItsTemplate(kind, given)) {
            return null;
        }
        HasMetadata object = kind.model().isInstance(given) ? given : copyOf(given);
        Object value = kind.conversion().apply(this, object);
        if (value instanceof WorkloadSpec workload && !Metadata.isRecord(object)) {
            // A mistake in the template is then reported with its line.
            Fields.in(workload.template().field(), () -> core.pod(workload.podOf("0")));
            workload.checkReplicas(workload.wanted());
        }
        boolean isNameless = kind.name().equals("KubeSchedulerConfiguration")
                && (object.getMetadata() == null || object.getMetadata().getName() == null);
        return isNameless
                ? new ObjectEntry(kind, new ObjectKey("", ""), null, origin, value, object)
                : entry(kind, kind.keyOf(object), object, origin, value);
    }

    private static ObjectEntry entry(
            Kind<?> kind, ObjectKey key, HasMetadata object, @Nullable Object origin, Object value) {
        return Metadata.isRecord(object)
                ? new ObjectEntry(
                        kind, key, Fields.text(object.getMetadata().getResourceVersion()), origin, value, null)
                : new ObjectEntry(kind, key, null, origin, value, object);
    }

    /** A deep copy of an object whose kind is in the table, bound as a file's would be. */
    public static HasMetadata copyOf(HasMetadata object) {
        return DumpReader.bind(treeOf(object))
                .orElseThrow(
                        () -> new InputException(object.getApiVersion() + " is no longer read").inField("apiVersion"));
    }

    /** A fabric8 value as maps, lists and scalars. */
    public static Map<String, Object> treeOf(Object value) {
        return JsonMapper.shared().convertValue(value, new TypeReference<Map<String, Object>>() {});
    }
}
