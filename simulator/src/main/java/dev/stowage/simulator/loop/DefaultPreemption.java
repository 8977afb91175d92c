package dev.stowage.simulator.loop;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Nominates a rejected pod to the node on which it displaces the least. */
final class DefaultPreemption {
    private final LoopState loop;
    private final ClusterSnapshot snapshot;
    private final SchedulerConfiguration configuration;
    private final Supplier<List<DisruptionBudget>> budgets;
    private final PreemptionSearch search;

    DefaultPreemption(LoopState loop, SchedulerConfiguration configuration, Supplier<List<DisruptionBudget>> budgets) {
        this.loop = loop;
        this.snapshot = loop.snapshot;
        this.configuration = configuration;
        this.budgets = budgets;
        search = new PreemptionSearch(configuration, snapshot);
    }

    /** Moves or ends the pod's nomination, and returns the victims, whom the caller must evict. */
    Optional<Victims> preempt(PodInfo pod) {
        if (!search.allows(pod) || awaitsItsVictims(pod)) {
            return Optional.empty();
        }
        Optional<Victims> best = search.best(pod, node -> true, budgets);
        loop.nominate(pod, best.map(Victims::node).orElse(null));
        // The room that lesser pods were promised on that node may be needed now.
        best.ifPresent(victims -> snapshot.objects()
                .nominatedTo(victims.node())
                .filter(other -> other.priority() < pod.priority())
                .forEach(loop::endNomination));
        return best;
    }

    private boolean awaitsItsVictims(PodInfo pod) {
        return Optional.ofNullable(pod.state().nominatedNode())
                .flatMap(snapshot::getNodeInfo)
                .filter(node -> node.pods()
                        .exists(other -> other.priority() < pod.priority() && loop.victims.containsKey(other.key())))
                .filter(node -> !configuration
                        .runner()
                        .runFiltersOnNode(snapshot, pod, node.name())
                        .isUnresolvable())
                .isPresent();
    }
}
