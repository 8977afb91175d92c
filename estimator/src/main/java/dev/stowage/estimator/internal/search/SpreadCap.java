package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.internal.offerings.Topologies;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.internal.plugins.podtopologyspread.PodTopologySpread;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The most pods of a class that a required spread lets one domain hold, and so one node.
 *
 * <p>A domain that takes a pod ends at most {@code maxSkew} above the emptiest of the others. With M matching pods in D
 * domains, it thus holds at most (M + (D - 1) maxSkew) / D. Counting too many pods or too few domains is sound.
 */
final class SpreadCap {
    private SpreadCap() {}

    /** For each class. The packing's own nodes are always within it. */
    static int[] of(PackingProblem problem, Packed packed) {
        int[] most = new int[problem.classes().size()];
        for (int podClass = 0; podClass < most.length; podClass++) {
            most[podClass] = Integer.MAX_VALUE;
            PodInfo pod = problem.classes().get(podClass).sample();
            for (SpreadConstraint spread : pod.shape().podRules().spread()) {
                if (spread.required()
                        && spread.selector().matches(pod.labels())
                        && problem.runner().filtersFor(pod).stream().anyMatch(PodTopologySpread.class::isInstance)) {
                    long domains = Math.max(1, domains(problem, podClass, spread.topologyKey()));
                    long cap = (matching(problem, pod, spread) + (domains - 1) * spread.maxSkew()) / domains;
                    most[podClass] = domains == 1 ? most[podClass] : (int) Math.min(most[podClass], cap);
                }
            }
        }
        // A plan gives up a zone that a pool may not grow into, and then has more pods in the others.
        for (List<Packed.Step> node : packed.stepsByNode()) {
            int[] held = new int[most.length];
            node.forEach(step -> most[step.podClass()] = Math.max(most[step.podClass()], ++held[step.podClass()]));
        }
        return most;
    }

    /** Those of the nodes that exist, and those that a NodePool could use. */
    private static int domains(PackingProblem problem, int podClass, String key) {
        PodInfo pod = problem.classes().get(podClass).sample();
        NodeRules rules = pod.shape().nodeRules();
        List<String> allKeys = Topologies.spreadOver(pod);
        Set<@Nullable String> domains = new HashSet<>();
        for (NodeInfo node : problem.snapshot().listNodeInfos()) {
            if (rules.selects(node.spec())
                    && rules.tolerates(node.spec())
                    && allKeys.stream().allMatch(node.labels()::has)) {
                domains.add(node.labels().get(key));
            }
        }
        for (NodeKind kind : problem.kinds()) {
            if (kind.group().isNodePool() && kind.perNode(podClass) > 0 && !key.equals(Labels.HOSTNAME)) {
                domains.add(kind.offering().label(key));
            }
        }
        domains.remove(null);
        return domains.size();
    }

    private static long matching(PackingProblem problem, PodInfo pod, SpreadConstraint spread) {
        Predicate<PodInfo> counts = other ->
                other.namespace().equals(pod.namespace()) && spread.selector().matches(other.labels());
        long placed = problem.snapshot().listNodeInfos().stream()
                .mapToLong(node -> node.pods().count(counts))
                .sum();
        return placed
                + problem.classes().stream()
                        .mapToLong(pods -> pods.pods().stream().filter(counts).count())
                        .sum();
    }
}
