package dev.stowage.simulator.internal;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.internal.plugins.interpodaffinity.InterPodAffinity;
import dev.stowage.simulator.internal.plugins.nodevolumelimits.Attachable;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Sorts pending pods into {@link PodClass classes}. */
final class PodClassifier {
    /** So many pods are worth another thread. */
    private static final int BATCH = 4096;

    /** A pod, and the members of its class so far. */
    private record Known(PodInfo pod, List<PodInfo> members) {}

    /** The pending pods in the order of their names, cut into runs of replicas. One pod can speak for a run. */
    private final List<List<PodInfo>> runs;

    private final SnapshotView cluster;
    private final SchedulerPluginRunner runner;
    private final Set<String> selectedKeys = new HashSet<>();
    private final Counts<ObjectKey> volumeClaimUses = new Counts<>();

    PodClassifier(
            Collection<PodInfo> pending,
            Collection<PodInfo> newcomers,
            SnapshotView cluster,
            SchedulerPluginRunner runner) {
        this.cluster = cluster;
        this.runner = runner;
        List<PodInfo> pods = new ArrayList<>(pending);
        runs = runsIfSorted(pods).orElseGet(() -> {
            pods.sort(Comparator.comparing(PodInfo::key));
            return runsIfSorted(pods).orElseThrow();
        });
        InterPodAffinity.keysSelectedByPlacedPods(cluster).forEach(selectedKeys::add);
        survey(runs.stream().map(run -> run.get(0)).toList());
        survey(newcomers);
        cluster.objects().nominations().values().forEach(this::survey);
    }

    private void survey(Iterable<PodInfo> some) {
        PodRules last = PodRules.NONE;
        for (PodInfo pod : some) {
            if (!pod.shape().podRules().equals(last)) {
                last = pod.shape().podRules();
                last.requiredSelectors()
                        .flatMap(selector -> selector.requirements().stream())
                        .forEach(requirement -> selectedKeys.add(requirement.key()));
            }
            for (int i = 0; i < pod.volumes().size(); i++) {
                Optional.ofNullable(Storage.claimKey(pod, pod.volumes().get(i)))
                        .ifPresent(claim -> volumeClaimUses.add(claim, 1));
            }
        }
    }

    List<PodClass> classes() {
        Map<Object, List<PodInfo>> byKey = new LinkedHashMap<>();
        // Shapes are interned, so this finds a replica that is not a neighbour, without the cost of a key.
        IdentityHashMap<PodShape, Known> byShape = new IdentityHashMap<>();
        for (List<PodInfo> run : runs) {
            PodInfo pod = run.get(0);
            Known known = byShape.get(pod.shape());
            if (known == null || !areReplicas(known.pod(), pod)) {
                known = new Known(pod, byKey.computeIfAbsent(keyOf(pod), unused -> new ArrayList<>()));
                if (speaksForReplicas(pod)) {
                    byShape.put(pod.shape(), known);
                }
            }
            known.members().addAll(run);
        }
        return byKey.values().stream()
                .map(members -> new PodClass(members.toArray(new PodInfo[0]), 0))
                .toList();
    }

    /** Pods mostly come sorted, and then this is the only pass that visits each. */
    private Optional<List<List<PodInfo>>> runsIfSorted(List<PodInfo> pods) {
        List<List<PodInfo>> batches = Parallel.batches(pods, BATCH);
        List<List<PodInfo>> found = new ArrayList<>();
        for (Optional<List<List<PodInfo>>> ofBatch : Parallel.map(batches, this::runsOfBatch)) {
            if (ofBatch.isEmpty()
                    || (!found.isEmpty()
                            && isAfter(last(last(found)), ofBatch.get().get(0).get(0)))) {
                return Optional.empty();
            }
            found.addAll(ofBatch.get());
        }
        return Optional.of(found);
    }

    private Optional<List<List<PodInfo>>> runsOfBatch(List<PodInfo> pods) {
        List<List<PodInfo>> found = new ArrayList<>();
        for (int start = 0, end = 1; start < pods.size(); end++) {
            if (end < pods.size() && isAfter(pods.get(end - 1), pods.get(end))) {
                return Optional.empty();
            }
            if (end == pods.size()
                    || !areReplicas(pods.get(start), pods.get(end))
                    || (end == start + 1 && !speaksForReplicas(pods.get(start)))) {
                found.add(pods.subList(start, end));
                start = end;
            }
        }
        return Optional.of(found);
    }

    private static boolean isAfter(PodInfo a, PodInfo b) {
        return a.key().compareTo(b.key()) > 0;
    }

    private static <T> T last(List<T> values) {
        return values.get(values.size() - 1);
    }

    /** A quick test that may miss some. The converter gives replicas one instance of each part. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean areReplicas(PodInfo a, PodInfo b) {
        return a.shape() == b.shape()
                && Objects.equals(a.labels(), b.labels())
                && Objects.equals(a.state(), b.state())
                && a.namespace().equals(b.namespace())
                && b.volumes().isEmpty()
                && b.claims().isEmpty();
    }

    private boolean speaksForReplicas(PodInfo pod) {
        return pod.volumes().isEmpty()
                && pod.claims().isEmpty()
                && pod.state().nominatedNode() == null
                && hasOnlyBuiltInFilters(pod);
    }

    /** Users' plugins come last, and may read anything. */
    private boolean hasOnlyBuiltInFilters(PodInfo pod) {
        List<FilterPlugin> filters = runner.filtersFor(pod);
        return filters.isEmpty() || filters.get(filters.size() - 1) instanceof BuiltInFilter;
    }

    private Object keyOf(PodInfo pod) {
        PodShape shape = pod.shape();
        List<Object> key = new ArrayList<>(List.of(
                shape.requests(),
                pod.namespace(),
                pod.labels().retain(selectedKeys::contains),
                shape.nodeRules(),
                shape.podRules(),
                shape.hostPorts(),
                shape.priority(),
                shape.schedulerName(),
                shape.nodeFeatures(),
                shape.unsupported(),
                pod.state().gates()));
        if (pod.state().nominatedNode() != null || pod.state().nodeName() != null) {
            key.add(pod.key());
        }
        pod.volumes().forEach(volume -> key.add(identityOf(pod, volume)));
        runner.filtersFor(pod).forEach(plugin -> key.add(plugin.signature(pod, cluster)));
        return key;
    }

    /** A volume that other pods use too is told apart by its name; one of the pod's own, only by its driver. */
    private Object identityOf(PodInfo pod, PodVolume volume) {
        ObjectKey claim = Storage.claimKey(pod, volume);
        if (claim == null) {
            return volume;
        }
        if (volumeClaimUses.of(claim) > 1 || !ClaimUsers.in(cluster).of(claim).isEmpty()) {
            return claim;
        }
        return Attachable.of(pod.withVolumes(List.of(volume)), cluster.objects().storage()).stream()
                .map(Attachable::driver)
                .toList();
    }
}
