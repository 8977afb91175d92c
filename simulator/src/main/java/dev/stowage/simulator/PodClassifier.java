package dev.stowage.simulator;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClaimUsers;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.simulator.internal.plugins.interpodaffinity.InterPodAffinity;
import dev.stowage.simulator.internal.plugins.nodevolumelimits.Attachable;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sorts pending pods into {@link PodClass classes}. */
final class PodClassifier {
    private final List<PodInfo> pods;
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
        pods = new ArrayList<>(pending);
        pods.sort((a, b) -> a.key().compareTo(b.key()));
        InterPodAffinity.keysSelectedByPlacedPods(cluster).forEach(selectedKeys::add);
        survey(pods);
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
        List<PodInfo> members = List.of();
        PodInfo previous = null;
        for (PodInfo pod : pods) {
            if (previous == null || !areReplicas(previous, pod)) {
                members = byKey.computeIfAbsent(keyOf(pod), unused -> new ArrayList<>());
            }
            members.add(pod);
            previous = pod;
        }
        return byKey.values().stream().map(PodClass::new).toList();
    }

    /** Replicas sort next to each other and share their parts, so this spares most pods their key. */
    private boolean areReplicas(PodInfo a, PodInfo b) {
        return a.shape().equals(b.shape())
                && a.labels().equals(b.labels())
                && a.state().equals(b.state())
                && a.namespace().equals(b.namespace())
                && isPlain(a)
                && isPlain(b)
                && hasOnlyBuiltInFilters(a);
    }

    private static boolean isPlain(PodInfo pod) {
        return pod.volumes().isEmpty() && pod.claims().isEmpty() && pod.state().nominatedNode() == null;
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
