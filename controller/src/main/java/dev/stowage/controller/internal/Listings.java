package dev.stowage.controller.internal;

import dev.stowage.snapshot.input.DumpRecord;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gathers which kinds were listed and which could not be, for the object that {@link DumpRecord} reads. */
public final class Listings {
    private final SortedSet<String> listed = new TreeSet<>();
    private final SortedMap<String, String> missing = new TreeMap<>();

    public void listed(Kind<?> kind) {
        listed.add(nameOf(kind));
    }

    public void missing(Kind<?> kind, String cause) {
        listed.remove(nameOf(kind));
        missing.put(nameOf(kind), cause);
    }

    /** With its group where another kind has the name first. */
    private static String nameOf(Kind<?> kind) {
        return Kinds.named(kind.name()).indexOf(kind) > 0 ? kind.name() + "." + kind.group() : kind.name();
    }

    public SortedMap<String, String> missing() {
        return missing;
    }

    public boolean isEmpty() {
        return listed.isEmpty();
    }

    /** The causes are left out, since a refusal names the user. The name follows from the rest, so that two dumps can be read together. */
    public GenericKubernetesResource asRecord() {
        GenericKubernetesResource record = new GenericKubernetesResource();
        record.setApiVersion(Kinds.STOWAGE);
        record.setKind(DumpRecord.KIND);
        Map<String, Object> spec =
                new TreeMap<>(Map.of("listed", List.copyOf(listed), "missing", List.copyOf(missing.keySet())));
        record.setMetadata(new ObjectMetaBuilder()
                .withName("dump-" + Integer.toHexString(spec.hashCode()))
                .build());
        record.setAdditionalProperty("spec", spec);
        return record;
    }
}
