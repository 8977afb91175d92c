package dev.stowage.simulator.loop;

import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.config.Profile;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Finds the node on which a rejected pod displaces the least, and nominates the pod to it. */
final class DefaultPreemption {
    /** How many placed pods have each priority. It tells at once that most pods have nobody to preempt. */
    private record Priorities(NavigableMap<Integer, Integer> pods) implements PodIndex {
        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            pods.merge(pod.priority(), sign, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    private record AllPriorities() implements PodIndex.Key<Priorities> {
        @Override
        public Priorities create() {
            return new Priorities(new TreeMap<>());
        }
    }

    private final Ledger ledger;
    private final ClusterSnapshot snapshot;
    private final SchedulerConfiguration configuration;
    private final Supplier<List<DisruptionBudget>> budgets;
    private int start;

    DefaultPreemption(Ledger ledger, SchedulerConfiguration configuration, Supplier<List<DisruptionBudget>> budgets) {
        this.ledger = ledger;
        this.snapshot = ledger.snapshot;
        this.configuration = configuration;
        this.budgets = budgets;
    }

    /** Moves or ends the pod's nomination, and returns the victims, whom the caller must evict. */
    Optional<Victims> preempt(PodInfo pod) {
        Profile.Preemption settings = configuration.profileFor(pod).preemption().orElse(null);
        if (settings == null || !pod.shape().preempts() || awaitsItsVictims(pod)) {
            return Optional.empty();
        }
        Optional<Victims> best = snapshot.index(new AllPriorities()).pods().lowerKey(pod.priority()) == null
                ? Optional.empty()
                : candidates(pod, settings).stream().min(Victims.LEAST_HARM_FIRST);
        ledger.nominate(pod, best.map(Victims::node).orElse(null));
        // The room that lesser pods were promised on that node may be needed now.
        best.ifPresent(victims -> snapshot.objects()
                .nominatedTo(victims.node())
                .filter(other -> other.priority() < pod.priority())
                .forEach(other -> ledger.queue
                        .get(other.key())
                        .ifPresentOrElse(queued -> ledger.nominate(queued, null), () -> ledger.endNomination(other))));
        return best;
    }

    private boolean awaitsItsVictims(PodInfo pod) {
        return Optional.ofNullable(pod.state().nominatedNode())
                .flatMap(snapshot::getNodeInfo)
                .filter(node -> node.pods()
                        .exists(other -> other.priority() < pod.priority() && ledger.victims.containsKey(other.key())))
                .filter(node -> !configuration
                        .runner()
                        .runFiltersOnNode(snapshot, pod, node.name())
                        .isUnresolvable())
                .isPresent();
    }

    /** Looks until it has enough nodes, of which one breaks no budget. Each search starts where the last one ended. */
    private List<Victims> candidates(PodInfo pod, Profile.Preemption settings) {
        SchedulingCycle cycle = configuration.runner().startCycle(snapshot, pod);
        List<NodeInfo> nodes = snapshot.listNodeInfos().stream()
                .filter(node -> !cycle.filter(node).isUnresolvable())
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
        return found;
    }
}
