package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The disruption controller: each budget's status, from the pods that it selects now. */
final class Budgets {
    /** The placed pods that a budget selects. The snapshot keeps it up to date, so no status needs a scan. */
    private static final class Selected implements PodIndex {
        private final Selection selection;
        private final Map<ObjectKey, PodInfo> pods = new HashMap<>();

        Selected(Selection selection) {
            this.selection = selection;
        }

        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            if (selection.matches(pod)) {
                pods.compute(pod.key(), (key, old) -> sign > 0 ? pod : null);
            }
        }
    }

    private record Selection(String namespace, Selector selector) implements PodIndex.Key<Selected> {
        boolean matches(PodInfo pod) {
            return pod.namespace().equals(namespace) && selector.matches(pod.labels());
        }

        @Override
        public Selected create() {
            return new Selected(this);
        }

        @Override
        public PodScope scope() {
            return PodScope.selectedBy(selector);
        }
    }

    private record Budget(Selection selection, Function<List<PodInfo>, DisruptionBudget> status) {}

    private final ClusterSnapshot snapshot;
    private final SortedMap<ObjectKey, Budget> budgets = new TreeMap<>();

    /** A budget of the input is known by its status, so the number of healthy pods that it wants stays as it is. */
    Budgets(ClusterSnapshot snapshot, List<DisruptionBudget> reported) {
        this.snapshot = snapshot;
        for (DisruptionBudget budget : reported) {
            Selection selection = new Selection(budget.key().namespace(), budget.selector());
            int desired = Math.max(
                    budget.desiredHealthy(),
                    healthy(snapshot.index(selection).pods.values()) - budget.disruptionsAllowed());
            put(pods -> new DisruptionBudget(
                    budget.key(),
                    budget.selector(),
                    Math.max(0, healthy(pods) - desired),
                    healthy(pods),
                    desired,
                    budget.alwaysEvictsUnhealthy()));
        }
    }

    private static int healthy(Collection<PodInfo> pods) {
        return (int) pods.stream()
                .filter(pod -> pod.state().ready() && !pod.state().terminating())
                .count();
    }

    void put(Function<List<PodInfo>, DisruptionBudget> status) {
        DisruptionBudget empty = status.apply(List.of());
        budgets.put(empty.key(), new Budget(new Selection(empty.key().namespace(), empty.selector()), status));
    }

    boolean delete(ObjectKey key) {
        return budgets.remove(key) != null;
    }

    void deleteIn(String namespace) {
        budgets.keySet().removeIf(key -> key.namespace().equals(namespace));
    }

    List<DisruptionBudget> current(Supplier<List<PodInfo>> unboundPods) {
        List<PodInfo> unbound = budgets.isEmpty() ? List.of() : unboundPods.get();
        return budgets.values().stream()
                .map(budget -> budget.status()
                        .apply(Stream.concat(
                                        snapshot.index(budget.selection()).pods.values().stream(),
                                        unbound.stream().filter(budget.selection()::matches))
                                .toList()))
                .toList();
    }
}
