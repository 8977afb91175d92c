package dev.stowage.estimator.internal.packing;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.internal.plugins.interpodaffinity.InterPodAffinity;
import dev.stowage.simulator.internal.plugins.nodeports.NodePorts;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.HostPort;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds sets of classes of which a node can hold only one pod in all: those that share a host port, or repel each other by one term. */
final class Exclusions {
    /** Each costs a dimension, and leaving some out is sound. */
    private static final int MOST = 64;

    private Exclusions() {}

    /** Each set has the numbers of at least two classes; what limits one class alone is found by trying it on a node. */
    static List<BitSet> of(List<PodInfo> samples, SnapshotView cluster, SchedulerPluginRunner runner) {
        Map<Object, BitSet> sets = new LinkedHashMap<>();
        for (int i = 0; i < samples.size(); i++) {
            PodInfo pod = samples.get(i);
            for (HostPort port : pod.shape().hostPorts()) {
                if (runs(runner, pod, NodePorts.class)) {
                    sets.computeIfAbsent(port, unused -> new BitSet()).set(i);
                }
            }
            for (AffinityTerm term : pod.shape().podRules().antiAffinity()) {
                if (term.topologyKey().equals(Labels.HOSTNAME)
                        && term.selects(pod, cluster.objects().namespaceLabels(pod.namespace()))
                        && runs(runner, pod, InterPodAffinity.class)) {
                    sets.computeIfAbsent(term, unused -> new BitSet()).set(i);
                }
            }
        }
        return sets.values().stream()
                .filter(members -> members.cardinality() > 1)
                .distinct()
                .limit(MOST)
                .toList();
    }

    private static boolean runs(SchedulerPluginRunner runner, PodInfo pod, Class<? extends FilterPlugin> plugin) {
        return runner.filtersFor(pod).stream().anyMatch(plugin::isInstance);
    }
}
