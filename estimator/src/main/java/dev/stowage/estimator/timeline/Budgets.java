package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.InputInternals;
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

    Budgets(ClusterSnapshot snapshot, Cluster cluster) {
        this.snapshot = snapshot;
        cluster.budgets().forEach(budget -> adopt(budget, cluster));
    }

    /** A budget of the input wants as many healthy pods as its status says, until the number of its pods changes. */
    private void adopt(DisruptionBudget budget, Cluster cluster) {
        Selection selection = new Selection(budget.key().namespace(), budget.selector());
        List<PodInfo> atStart = selected(
                selection,
                Stream.concat(cluster.pendingPods().stream(), cluster.gatedPods().stream())
                        .toList());
        Function<List<PodInfo>, DisruptionBudget> bySpec = InputInternals.statusOf(cluster, budget.key());
        long expected = staying(atStart);
        int desired = Math.max(budget.desiredHealthy(), healthy(atStart) - budget.disruptionsAllowed());
        budgets.put(budget.key(), new Budget(selection, pods -> {
            if (staying(pods) != expected) {
                return bySpec.apply(pods);
            }
            return new DisruptionBudget(
                    budget.key(),
                    budget.selector(),
                    Math.max(0, healthy(pods) - desired),
                    healthy(pods),
                    desired,
                    budget.alwaysEvictsUnhealthy());
        }));
    }

    private List<PodInfo> selected(Selection selection, List<PodInfo> unbound) {
        return Stream.concat(
                        snapshot.index(selection).pods.values().stream(),
                        unbound.stream().filter(selection::matches))
                .toList();
    }

    private static long staying(List<PodInfo> pods) {
        return pods.stream().filter(pod -> !pod.state().terminating()).count();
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
                .map(budget -> budget.status().apply(selected(budget.selection(), unbound)))
                .toList();
    }
}
