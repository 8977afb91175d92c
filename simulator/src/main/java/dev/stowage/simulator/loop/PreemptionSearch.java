package dev.stowage.simulator.loop;

import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.config.Profile;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds the node on which a rejected pod displaces the least. Each search starts where the last one ended. */
final class PreemptionSearch {
    /** How many placed pods have each priority. It tells at once that most pods have nobody to preempt. */
    private record PriorityCounts(NavigableMap<Integer, Integer> pods) implements PodIndex, SharedIndex {
        @Override
        public PriorityCounts copy() {
            return new PriorityCounts(new TreeMap<>(pods));
        }

        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            pods.merge(pod.priority(), sign, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    private record AllPriorities() implements PodIndex.Key<PriorityCounts> {
        @Override
        public PriorityCounts create() {
            return new PriorityCounts(new TreeMap<>());
        }
    }

    private final SchedulerConfiguration configuration;
    private final ClusterSnapshot snapshot;
    private int start;

    PreemptionSearch(SchedulerConfiguration configuration, ClusterSnapshot snapshot) {
        this.configuration = configuration;
        this.snapshot = snapshot;
    }

    /** Whether the pod's policy and its scheduler's profile let it preempt. */
    boolean allows(PodInfo pod) {
        return pod.shape().preempts()
                && configuration.profileFor(pod).preemption().isPresent();
    }

    /** Looks until it has enough nodes, of which one breaks no budget. The snapshot is left as it was. */
    Optional<Victims> best(PodInfo pod, Predicate<NodeInfo> candidates, Supplier<List<DisruptionBudget>> budgets) {
        if (!allows(pod) || snapshot.index(new AllPriorities()).pods().lowerKey(pod.priority()) == null) {
            return Optional.empty();
        }
        Profile.Preemption settings = configuration.profileFor(pod).preemption().orElseThrow();
        SchedulingCycle cycle = configuration.runner().startCycle(snapshot, pod);
        List<NodeInfo> nodes = snapshot.listNodeInfos().stream()
                .filter(node -> candidates.test(node) && !cycle.filter(node).isUnresolvable())
                .toList();
        long enough = Math.max(
                settings.minCandidateNodesAbsolute(),
                (long) nodes.size() * settings.minCandidateNodesPercentage() / 100);
        List<DisruptionBudget> current = budgets.get();
        List<Victims> found = new ArrayList<>();
        boolean harmless = false;
        for (int seen = 0; seen < nodes.size() && !(harmless && found.size() >= enough); seen++) {
            start %= nodes.size();
            Optional<Victims> victims =
                    Victims.find(configuration.runner(), snapshot, pod, nodes.get(start++), current);
            victims.ifPresent(found::add);
            harmless |= victims.filter(some -> some.violations() == 0).isPresent();
        }
        return found.stream().min(Victims.LEAST_HARM_FIRST);
    }
}
