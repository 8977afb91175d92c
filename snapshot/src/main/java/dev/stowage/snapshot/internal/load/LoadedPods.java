package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.OwnedClaims;
import dev.stowage.snapshot.internal.convert.PodConverter;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The input's pods that have not ended, by where they are. Every list is sorted by name. */
final class LoadedPods {
    /** So many pods are worth another thread. */
    private static final int SMALLEST_SHARE = 2048;

    /** What one thread made of some of the pods. */
    private static final class Share {
        final Map<String, List<PodInfo>> byNode = new HashMap<>();
        final List<PodInfo> unbound = new ArrayList<>();
        final List<PodInfo> unusual = new ArrayList<>();
        final List<ObjectKey> claimsInPods = new ArrayList<>();
        int bound;
    }

    private final LoadedObjects objects;
    private final ObjectTables tables;
    private final Map<ObjectKey, ClaimInfo> claims = new HashMap<>();
    private final List<Share> shares;

    LoadedPods(LoadedObjects objects, ObjectTables tables) {
        this.objects = objects;
        this.tables = tables;
        objects.entries(Kinds.RESOURCE_CLAIM)
                .forEach(entry -> claims.put(entry.key(), Kinds.RESOURCE_CLAIM.valueOf(entry)));
        List<ObjectEntry> pods = objects.entries(Kinds.POD);
        shares = Parallel.map(Parallel.batches(pods, Parallel.share(pods.size(), SMALLEST_SHARE)), this::sortIn);
    }

    /** Safe for several threads. */
    List<PodInfo> on(String node) {
        return ofAllShares(share -> share.byNode.getOrDefault(node, List.of()));
    }

    /** Those that are bound to none of these nodes, which were given their pods, in no particular order. */
    List<PodInfo> strays(List<NodeInfo> nodes) {
        if (nodes.stream().mapToInt(node -> node.pods().size()).sum()
                == shares.stream().mapToInt(share -> share.bound).sum()) {
            return List.of();
        }
        Set<String> known = nodes.stream().map(NodeInfo::name).collect(Collectors.toSet());
        return ofAllShares(share -> share.byNode.entrySet().stream()
                .filter(node -> !known.contains(node.getKey()))
                .flatMap(node -> node.getValue().stream())
                .toList());
    }

    List<PodInfo> unbound() {
        return ofAllShares(share -> share.unbound);
    }

    /** The planned, nominated and gated ones among the unbound. A dump has few, so this spares several passes over all. */
    List<PodInfo> unusual() {
        return ofAllShares(share -> share.unusual);
    }

    /** The claims that only their pod holds, and no snapshot. */
    Set<ObjectKey> claimsInPods() {
        return new HashSet<>(ofAllShares(share -> share.claimsInPods));
    }

    static boolean isPlanned(PodInfo pod) {
        return pod.state().phase() == PodState.Phase.PLANNED;
    }

    private <T> List<T> ofAllShares(Function<Share, List<T>> part) {
        List<T> all = new ArrayList<>();
        shares.forEach(share -> all.addAll(part.apply(share)));
        return all;
    }

    private Share sortIn(List<ObjectEntry> entries) {
        Share share = new Share();
        PodConverter converter = tables.converter().podsInARow();
        for (int i = 0; i < entries.size(); i++) {
            ObjectEntry entry = entries.get(i);
            sortIn(entry.isManifest() ? applied(entry, converter) : converted(entry, converter), share);
        }
        return share;
    }

    private void sortIn(PodInfo given, Share share) {
        PodState state = given.state();
        if (state.phase() == PodState.Phase.FINISHED || (state.nodeName() == null && state.terminating())) {
            return;
        }
        PodInfo pod = given.claims().isEmpty() ? given : withOwnedClaims(given, share);
        if (state.nodeName() != null) {
            share.bound++;
            share.byNode
                    .computeIfAbsent(state.nodeName(), unused -> new ArrayList<>())
                    .add(pod);
            return;
        }
        share.unbound.add(pod);
        if (isPlanned(pod) || state.nominatedNode() != null || !state.gates().isEmpty()) {
            share.unusual.add(pod);
        }
    }

    /** The reader has converted it for the newest version. */
    private static PodInfo converted(ObjectEntry entry, PodConverter converter) {
        PodInfo newest = Kinds.POD.valueOf(entry);
        return entry.manifest() instanceof Pod pod && CoreConverter.dependsOnVersion(pod, newest)
                ? converter.convert(pod)
                : newest;
    }

    /** A new pod passes admission. One that is applied over a bound pod stays where that is. */
    private PodInfo applied(ObjectEntry manifest, PodConverter converter) {
        Pod pod = manifest.newPod().orElse(null);
        if (pod == null) {
            return converted(manifest, converter);
        }
        Admission admission = new Admission(tables);

        try {
            PodInfo admitted = admission.admit(pod);
            return objects.recordUnder(manifest)
                    .map(Kinds.POD::valueOf)
                    .filter(record ->
                            record.state().nodeName() != null && record.state().phase() != PodState.Phase.FINISHED)
                    .map(record -> admitted.withState(record.state()).withClaims(record.claims()))
                    .orElse(admitted);
        } catch (InputException problem) {
            throw manifest.refuse(problem);
        }
    }

    private PodInfo withOwnedClaims(PodInfo pod, Share share) {
        PodInfo linked = OwnedClaims.link(pod, claims::get);
        for (PodClaim entry : linked.claims()) {
            ClaimInfo claim =
                    entry.owned() == null ? null : claims.get(entry.owned().key());
            if (claim != null && OwnedClaims.livesInPod(claim, linked)) {
                share.claimsInPods.add(claim.key());
            }
        }
        return linked;
    }
}
