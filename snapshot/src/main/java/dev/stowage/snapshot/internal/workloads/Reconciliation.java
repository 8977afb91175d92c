package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One pass of a workload's controller: a pure function from the workload, its pods and the nodes to the pods that it
 * deletes and then creates. A rollout takes a pass for each step, as its new pods get ready.
 */
final class Reconciliation {
    private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

    private final List<PodInfo> deletions = new ArrayList<>();
    private final List<PodInfo> creations = new ArrayList<>();
    private final WorkloadSpec spec;
    private final UpdateStrategy strategy;
    private final PodFactory factory;
    /** Those that are not terminating. */
    private final List<PodInfo> pods;

    /**
     * A pass that has decided nothing yet.
     *
     * @param pods the workload's pods, each naming the node that it is on
     * @param toTheEnd whether to skip a rollout's steps, as if every new pod got ready at once
     */
    private Reconciliation(PodFactory factory, List<PodInfo> pods, boolean toTheEnd) {
        this.factory = factory;
        this.pods = pods.stream().filter(pod -> !pod.state().terminating()).toList();
        spec = factory.spec();
        UpdateStrategy own = spec.strategy();
        strategy = toTheEnd && own.replacesPods()
                ? new UpdateStrategy(
                        UpdateStrategy.Type.RECREATE, own.maxSurge(), own.maxUnavailable(), own.partition(), false)
                : own;
    }

    List<PodInfo> deletions() {
        return deletions;
    }

    List<PodInfo> creations() {
        return creations;
    }

    /** For a workload whose pods are interchangeable. The numbers must give names that are free. */
    static Reconciliation ofReplicas(PodFactory factory, List<PodInfo> pods, IntSupplier numbers, boolean toTheEnd) {
        Reconciliation pass = new Reconciliation(factory, pods, toTheEnd);
        pass.replicas(numbers);
        return pass;
    }

    /** For a StatefulSet. Its pods below the partition come from the previous template. */
    static Reconciliation ofOrdinals(PodFactory factory, PodFactory previous, List<PodInfo> pods, boolean toTheEnd) {
        Reconciliation pass = new Reconciliation(factory, pods, toTheEnd);
        pods.stream().filter(pod -> pod.state().terminating()).forEach(pass.deletions::add);
        pass.ordinals(previous);
        return pass;
    }

    /** For a DaemonSet, on these nodes. */
    static Reconciliation ofDaemons(
            PodFactory factory,
            List<PodInfo> pods,
            List<NodeSpec> nodes,
            Predicate<ObjectKey> isTaken,
            boolean toTheEnd) {
        Reconciliation pass = new Reconciliation(factory, pods, toTheEnd);
        pass.daemons(nodes, isTaken);
        return pass;
    }

    private void replicas(IntSupplier numbers) {
        JobProgress job = spec.job();
        int wanted = job == null ? spec.wanted() : job.wanted(spec.wanted(), pods.size());
        List<PodInfo> ranked = pods.stream().sorted(mostWantedFirst()).toList();
        List<PodInfo> old = ranked.stream().filter(spec::isOutdated).toList();
        List<PodInfo> current =
                ranked.stream().filter(pod -> !spec.isOutdated(pod)).toList();
        int held = Math.min(
                Math.min(old.size(), wanted),
                strategy.replacesPods() ? strategy.partition().roundedUp(wanted) : wanted);
        int target = wanted - held;
        List<PodInfo> staying = current.subList(0, Math.min(target, current.size()));
        int surge = strategy.type() == UpdateStrategy.Type.BLUE_GREEN
                ? wanted
                : strategy.maxSurge().roundedUp(wanted);
        int oldKept = Math.max(
                held,
                switch (strategy.type()) {
                    case ROLLING_UPDATE -> oldPodsNeeded(old, ready(staying), wanted, surge);
                    case BLUE_GREEN -> ready(staying) < target ? old.size() : 0;
                    default -> 0;
                });
        deletions.addAll(old.subList(oldKept, old.size()));
        deletions.addAll(current.subList(staying.size(), current.size()));
        long room = Math.min(target, (long) wanted + surge - oldKept);
        IntSupplier names =
                job != null && spec.template().firstOrdinal().isPresent() ? openIndexes(job, staying) : numbers;
        for (long missing = room - staying.size(); missing > 0; missing--) {
            creations.add(factory.numbered(names.getAsInt()));
        }
    }

    /** How many old pods a rolling update keeps, so that enough pods are available. Those that are not ready go first. */
    private int oldPodsNeeded(List<PodInfo> old, int newReady, int wanted, int surge) {
        int unavailable = Math.max(strategy.maxUnavailable().roundedDown(wanted), surge == 0 ? 1 : 0);
        int needed = Math.max(0, wanted - unavailable - newReady);
        return Math.min(old.size(), needed);
    }

    private static IntSupplier openIndexes(JobProgress job, List<PodInfo> running) {
        Set<Integer> taken = running.stream()
                .flatMapToInt(pod -> JobProgress.indexOf(pod).stream())
                .boxed()
                .collect(Collectors.toSet());
        return IntStream.iterate(job.indexesDone().not().getLowestSetBit(), index -> index + 1)
                .filter(index -> !job.indexesDone().testBit(index) && !taken.contains(index))
                .iterator()::nextInt;
    }

    /** The ReplicaSet controller gives up pods in this order: on no node, not running, not ready, cheapest, on the most crowded node, newest. */
    private Comparator<PodInfo> mostWantedFirst() {
        Map<String, Long> crowd = pods.stream()
                .collect(Collectors.groupingBy(pod -> Fields.text(pod.state().nodeName()), Collectors.counting()));
        return Comparator.<PodInfo, Boolean>comparing(pod -> pod.state().nodeName() == null)
                .thenComparing(pod -> pod.state().phase() != PodState.Phase.RUNNING)
                .thenComparing(pod -> !pod.state().ready())
                .thenComparingLong(pod -> -deletionCost(pod))
                .thenComparingLong(
                        pod -> crowd.getOrDefault(Fields.text(pod.state().nodeName()), 0L))
                .thenComparing(pod -> pod.createdAt().isEmpty())
                .thenComparing(PodInfo::createdAt)
                .thenComparingInt(pod -> pod.name().length())
                .thenComparing(PodInfo::key);
    }

    private static long deletionCost(PodInfo pod) {
        String cost = pod.annotations().get(DELETION_COST);
        return cost != null && cost.matches("-?\\d{1,10}") ? Long.parseLong(cost) : 0;
    }

    /** Updates from the highest ordinal down, and stops where too many pods are not ready. */
    private void ordinals(PodFactory previous) {
        Map<String, PodInfo> byName = new HashMap<>();
        pods.forEach(pod -> byName.put(pod.name(), pod));
        int first = spec.template().firstOrdinal().orElse(0);
        int partition = strategy.partition().roundedUp(spec.wanted());
        int allowed = Math.max(1, strategy.maxUnavailable().roundedDown(spec.wanted()));
        int unavailable = strategy.ordered() ? Math.max(0, spec.wanted() - ready(pods)) : 0;
        for (int index = spec.wanted() - 1; index >= 0; index--) {
            PodInfo pod = byName.remove(spec.id().name() + "-" + (first + index));
            boolean replaced = pod != null
                    && index >= partition
                    && spec.isOutdated(pod)
                    && (strategy.type() == UpdateStrategy.Type.RECREATE
                            || (strategy.type() == UpdateStrategy.Type.ROLLING_UPDATE && unavailable < allowed));
            if (replaced) {
                deletions.add(pod);
            }
            if (pod == null || replaced) {
                creations.add((index < partition ? previous : factory).numbered(first + index));
            }
            unavailable += pod == null || replaced || !pod.state().ready() ? 1 : 0;
        }
        Collections.reverse(creations);
        pods.stream().filter(pod -> byName.containsKey(pod.name())).forEach(deletions::add);
    }

    /** Pins a pod to each node that should run one, and replaces old ones within the strategy's limits. */
    private void daemons(List<NodeSpec> nodes, Predicate<ObjectKey> isTaken) {
        Map<String, List<PodInfo>> byNode = pods.stream()
                .collect(Collectors.groupingBy(pod -> PodFactory.nodeOf(pod).orElse("")));
        int desired = (int) nodes.stream().filter(factory::startsOn).count();
        int surge = strategy.type() == UpdateStrategy.Type.ROLLING_UPDATE
                ? strategy.maxSurge().roundedUp(desired)
                : 0;
        int steps = Integer.MAX_VALUE;
        if (strategy.type() == UpdateStrategy.Type.ROLLING_UPDATE) {
            long underWay = nodes.stream()
                    .filter(factory::startsOn)
                    .map(node -> byNode.getOrDefault(node.name(), List.of()))
                    .filter(present ->
                            surge > 0 ? present.size() > 1 && ready(present) < present.size() : ready(present) == 0)
                    .count();
            steps = (surge > 0 ? surge : Math.max(1, strategy.maxUnavailable().roundedUp(desired))) - (int) underWay;
        }
        for (NodeSpec node : nodes) {
            List<PodInfo> present = byNode.getOrDefault(node.name(), List.of());
            List<PodInfo> old = strategy.replacesPods()
                    ? present.stream().filter(spec::isOutdated).toList()
                    : List.of();
            boolean hasCurrent = old.size() < present.size();
            if (!factory.selects(node) || (hasCurrent && ready(present) > ready(old))) {
                deletions.addAll(factory.selects(node) ? old : present);
            } else if (!hasCurrent && (ready(old) == 0 || !factory.startsOn(node) || steps-- > 0)) {
                List<PodInfo> ended = surge > 0 && ready(old) > 0 && factory.startsOn(node) ? List.of() : old;
                deletions.addAll(ended);
                if (factory.startsOn(node)) {
                    creations.add(daemonFor(
                            node,
                            key -> isTaken.test(key)
                                    && ended.stream().noneMatch(pod -> pod.key().equals(key))));
                }
            }
        }
    }

    private PodInfo daemonFor(NodeSpec node, Predicate<ObjectKey> isTaken) {
        String name = spec.id().name() + "-" + node.name();
        PodInfo pod = factory.named(name);
        for (int number = 2; isTaken.test(pod.key()); number++) {
            pod = factory.named(name + "-" + number);
        }
        return PodFactory.pinned(pod, node.name());
    }

    private static int ready(List<PodInfo> some) {
        return (int) some.stream().filter(pod -> pod.state().ready()).count();
    }
}
