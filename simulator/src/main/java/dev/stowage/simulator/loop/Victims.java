package dev.stowage.simulator.loop;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The pods whose removal lets a pod onto a node.
 *
 * @param pods at least one, the most important first
 * @param violations how many of them a disruption budget protects
 */
record Victims(String node, List<PodInfo> pods, int violations) {
    /** A pod's age stands in for its start time. One without a timestamp is newer than any with one. */
    private static final Comparator<PodInfo> OLDEST_FIRST =
            Comparator.comparing((PodInfo pod) -> pod.createdAt().isEmpty()).thenComparing(PodInfo::createdAt);

    static final Comparator<PodInfo> MOST_IMPORTANT_FIRST = Comparator.comparingInt(PodInfo::priority)
            .reversed()
            .thenComparing(OLDEST_FIRST)
            .thenComparing(PodInfo::key);

    /** Priorities are shifted above zero for the sum, so that a further victim always makes it worse. */
    static final Comparator<Victims> LEAST_HARM_FIRST = Comparator.comparingInt(Victims::violations)
            .thenComparingInt(victims -> victims.pods.get(0).priority())
            .thenComparingLong(victims -> victims.pods.stream()
                    .mapToLong(pod -> (long) pod.priority() - Integer.MIN_VALUE)
                    .sum())
            .thenComparingInt(victims -> victims.pods.size())
            .thenComparing(victims -> victims.pods.get(0), OLDEST_FIRST.reversed());

    /**
     * Takes all pods of lower priority off the node, and then spares as many as the pod allows: first those that a budget
     * protects, then the others, each by importance. The snapshot is left as it was.
     */
    static Optional<Victims> find(
            SchedulerPluginRunner runner,
            ClusterSnapshot snapshot,
            PodInfo pod,
            NodeInfo node,
            List<DisruptionBudget> budgets) {
        List<PodInfo> lower = node.pods()
                .filter(other -> other.priority() < pod.priority())
                .sorted(MOST_IMPORTANT_FIRST)
                .toJavaList();
        if (lower.isEmpty()) {
            return Optional.empty();
        }
        DraSnapshot devices = snapshot.objects().dra();
        // The real dry run frees no device either: that takes the claim controller.
        Supplier<Boolean> fits = () -> {
            snapshot.update(objects -> objects.withDra(devices));
            return runner.runFiltersOnNode(snapshot, pod, node.name()).fits();
        };
        return snapshot.tryOut(() -> {
            lower.forEach(other -> snapshot.removePod(other.key(), node.name()));
            if (!fits.get()) {
                return Optional.empty();
            }
            List<PodInfo> guarded = guarded(lower, budgets);
            List<PodInfo> victims = new ArrayList<>();
            for (PodInfo other : Stream.concat(guarded.stream(), lower.stream().filter(one -> !guarded.contains(one)))
                    .toList()) {
                try (Fork spared = snapshot.fork()) {
                    snapshot.forceAddPod(other, node.name());
                    if (fits.get()) {
                        spared.commit();
                    } else {
                        victims.add(other);
                    }
                }
            }
            victims.sort(MOST_IMPORTANT_FIRST);
            int violations = (int) victims.stream().filter(guarded::contains).count();
            return victims.isEmpty() ? Optional.empty() : Optional.of(new Victims(node.name(), victims, violations));
        });
    }

    /** The pods that exceed a budget if all go in this order. To preemption, an empty selector selects nothing. */
    private static List<PodInfo> guarded(List<PodInfo> pods, List<DisruptionBudget> budgets) {
        int[] used = new int[budgets.size()];
        List<PodInfo> guarded = new ArrayList<>();
        for (PodInfo pod : pods) {
            boolean exceeds = false;
            for (int i = 0; i < used.length && !pod.labels().isEmpty(); i++) {
                DisruptionBudget budget = budgets.get(i);
                if (budget.selects(pod) && !budget.selector().requirements().isEmpty()) {
                    exceeds |= ++used[i] > budget.disruptionsAllowed();
                }
            }
            if (exceeds) {
                guarded.add(pod);
            }
        }
        return guarded;
    }
}
