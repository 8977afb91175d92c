package dev.stowage.snapshot.internal.state;

import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.BudgetSpec.PodCount;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.vavr.Lazy;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Works out each budget's status from the pods that it selects now. Immutable. */
final class DisruptionController {
    /** The placed pods that a budget selects. The snapshot keeps the count up to date, so no status needs a scan. */
    private static final class Placed implements PodIndex, SharedIndex {
        private final Selected selection;
        private int expected;
        private int healthy;

        Placed(Selected selection) {
            this.selection = selection;
        }

        @Override
        public Placed copy() {
            Placed copy = new Placed(selection);
            copy.expected = expected;
            copy.healthy = healthy;
            return copy;
        }

        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            if (selection.matches(pod)) {
                expected += sign;
                healthy += pod.state().ready() ? sign : 0;
            }
        }
    }

    private record Selected(String namespace, Selector selector) implements PodIndex.Key<Placed> {
        boolean matches(PodInfo pod) {
            return pod.namespace().equals(namespace) && !pod.state().terminating() && selector.matches(pod.labels());
        }

        @Override
        public Placed create() {
            return new Placed(this);
        }

        @Override
        public PodScope scope() {
            return PodScope.selectedBy(selector);
        }
    }

    private final Lazy<Map<BudgetSpec, PodCount>> whenReported;

    /** The budgets' own statuses are taken to be those of this moment. */
    DisruptionController(ObjectTables objects, FrozenSnapshot state, Collection<PodInfo> unbound) {
        whenReported = Lazy.of(() -> counts(objects.values(Kinds.BUDGET), state.open(), unbound));
    }

    List<DisruptionBudget> statuses(ObjectTables objects, SnapshotView cluster, Collection<PodInfo> unbound) {
        return counts(objects.values(Kinds.BUDGET), cluster, unbound).entrySet().stream()
                .map(now -> now.getKey()
                        .status(
                                now.getValue(),
                                now.getKey().reported() == null
                                        ? null
                                        : whenReported.get().get(now.getKey())))
                .toList();
    }

    private static Map<BudgetSpec, PodCount> counts(
            List<BudgetSpec> budgets, SnapshotView cluster, Collection<PodInfo> unbound) {
        Map<String, List<PodInfo>> waiting =
                budgets.isEmpty() ? Map.of() : unbound.stream().collect(Collectors.groupingBy(PodInfo::namespace));
        Map<BudgetSpec, PodCount> counts = new LinkedHashMap<>();
        for (BudgetSpec budget : budgets) {
            Selected selection = new Selected(budget.key().namespace(), budget.selector());
            Placed placed = cluster.index(selection);
            long others = waiting.getOrDefault(selection.namespace(), List.of()).stream()
                    .filter(selection::matches)
                    .count();
            counts.put(budget, new PodCount(placed.expected + (int) others, placed.healthy));
        }
        return counts;
    }
}
