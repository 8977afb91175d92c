package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The input's objects by kind, sorted by name, with duplicates resolved. The order in which they came is gone. */
final class LoadedObjects {
    private final Map<Kind<?>, List<ObjectEntry>> byKind = new TreeMap<>(ObjectTables.KIND_ORDER);
    private final IdentityHashMap<ObjectEntry, ObjectEntry> replacedRecords = new IdentityHashMap<>();

    LoadedObjects(SortedEntries entries) {
        byKind.putAll(entries.byKind());
        if (entries.hasDuplicates()) {
            byKind.replaceAll((kind, all) -> distinct(all));
        }
    }

    private List<ObjectEntry> distinct(List<ObjectEntry> all) {
        List<ObjectEntry> kept = new ArrayList<>(all.size());
        int start = 0;
        for (int end = 1; end <= all.size(); end++) {
            if (end == all.size() || !all.get(end).key().equals(all.get(start).key())) {
                kept.add(end - start == 1 ? all.get(start) : winner(all.subList(start, end)));
                start = end;
            }
        }
        return kept;
    }

    private ObjectEntry winner(List<ObjectEntry> same) {
        Optional<ObjectEntry> record =
                same.stream().filter(entry -> !entry.isManifest()).reduce(LoadedObjects::later);
        Optional<ObjectEntry> manifest =
                same.stream().filter(ObjectEntry::isManifest).reduce(LoadedObjects::later);
        if (record.filter(LoadedObjects::isBound).isPresent()) {
            return record.get();
        }
        manifest.ifPresent(winner -> record.ifPresent(loser -> replacedRecords.put(winner, loser)));
        return manifest.or(() -> record).orElseThrow();
    }

    /** Applying a claim or a volume again does not undo its binding, and cannot change what that was made for. */
    private static boolean isBound(ObjectEntry record) {
        return (record.value() instanceof VolumeClaim claim && claim.phase() == VolumeClaim.Phase.BOUND)
                || (record.value() instanceof VolumeInfo volume && !volume.available())
                || (record.value() instanceof ClaimInfo devices && devices.isAllocated());
    }

    /** Of two records, the later one. Two that differ and cannot be put in order are an error, as are two differing manifests. */
    private static ObjectEntry later(ObjectEntry a, ObjectEntry b) {
        String first = Fields.text(a.version());
        String second = Fields.text(b.version());
        int order = first.length() == second.length() ? first.compareTo(second) : first.length() - second.length();
        if (order != 0) {
            return order > 0 ? a : b;
        }
        ObjectEntry kept = a.location().compareTo(b.location()) <= 0 ? a : b;
        boolean wasEdited = a.value() instanceof WorkloadSpec one
                && b.value() instanceof WorkloadSpec other
                && one.contradicts(other);
        if ((first.isEmpty() && !a.value().equals(b.value())) || wasEdited) {
            ObjectEntry other = kept.equals(a) ? b : a;
            throw other.refuse(new InputException("is given twice, with different contents"
                    + (kept.origin() == null ? "" : "; the other is at " + kept.location())
                    + (wasEdited && !a.isManifest() ? "; to apply one as a change, remove its metadata.uid" : "")));
        }

        return kept;
    }

    Set<Kind<?>> kinds() {
        return byKind.keySet();
    }

    List<ObjectEntry> entries(Kind<?> kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    /** The record that a manifest was laid over. */
    Optional<ObjectEntry> recordUnder(ObjectEntry manifest) {
        return Optional.ofNullable(replacedRecords.get(manifest));
    }

    /** A kind's entries as they are before any manifest is applied. */
    List<ObjectEntry> records(Kind<?> kind) {
        return entries(kind).stream()
                .flatMap(entry -> entry.isManifest() ? recordUnder(entry).stream() : Stream.of(entry))
                .toList();
    }

    /**
     * These objects without the manifests that change the cluster. What only describes it stays: Stowage's own kinds, node
     * pools, metrics, bound pods, and the nodes of a cluster that is all written by hand.
     */
    LoadedObjects withoutChanges() {
        List<ObjectEntry> kept = new ArrayList<>();
        byKind.forEach((kind, entries) -> {
            boolean describes = (kind.equals(Kinds.NODE) && records(kind).isEmpty())
                    || kind.equals(Kinds.POD_METRICS)
                    || entries.get(0).value() instanceof GenericKubernetesResource;
            for (ObjectEntry entry : entries) {
                boolean stays = !entry.isManifest()
                        || describes
                        || (kind.equals(Kinds.POD) && entry.newPod().isEmpty());
                recordUnder(entry)
                        .or(() -> stays ? Optional.of(entry) : Optional.empty())
                        .ifPresent(kept::add);
            }
        });
        return new LoadedObjects(new SortedEntries(kept));
    }
}
