package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.packing.Refusal;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.WorkloadKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Withdraws the workloads that would get nodes for only some of their pods, and plans again without them. */
final class WholeWorkloads {
    /** Withdrawing one may make room for the next, but each try costs a whole plan. */
    private static final int WITHDRAWN_SINGLY = 16;

    private final Backlog backlog;
    private final Function<List<PodInfo>, Growth> planner;
    private final List<PodInfo> asking;
    private Vector<Unplaced> unplaced = Vector.empty();
    private Vector<NotEvaluated> unknown = Vector.empty();

    WholeWorkloads(Backlog backlog, Function<List<PodInfo>, Growth> planner) {
        this.backlog = backlog;
        this.planner = planner;
        asking = backlog.classes().stream()
                .flatMap(alike -> alike.pods().stream())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    Growth from(Growth first) {
        Growth growth = first;
        for (int round = 0; ; round++) {
            var missing = backlog.hopeless()
                    .appendAll(growth.unplaced())
                    .flatMap(Unplaced::pods)
                    .appendAll(backlog.notEvaluated()
                            .appendAll(growth.notEvaluated())
                            .map(NotEvaluated::pod))
                    .groupBy(WorkloadKey::of);
            // The most important goes first: it had the first pick, so no other withdrawal can save it.
            Vector<WorkloadKey> partial = growth.newNodes()
                    .flatMap(NewNode::pods)
                    .filter(pod -> missing.containsKey(WorkloadKey.of(pod)))
                    .sorted(Comparator.comparingInt(PodInfo::priority)
                            .thenComparingInt(pod ->
                                    missing.get(WorkloadKey.of(pod)).get().size())
                            .reversed()
                            .thenComparing(PodInfo::key))
                    .map(WorkloadKey::of)
                    .distinct();
            if (partial.isEmpty()) {
                return new Growth(
                        growth.newNodes(),
                        growth.placements(),
                        growth.unplaced().appendAll(unplaced),
                        growth.notEvaluated().appendAll(unknown),
                        growth.costLowerBound());
            }
            for (WorkloadKey name : round < WITHDRAWN_SINGLY ? partial.take(1) : partial) {
                withdraw(name, growth, missing.get(name).get().size());
            }
            growth = planner.apply(asking);
        }
    }

    /** The pods on new nodes of the first workload that has others without a node, as held back. */
    static Optional<Unplaced> firstPartial(Growth growth) {
        var missing = growth.unplaced()
                .flatMap(Unplaced::pods)
                .appendAll(growth.notEvaluated().map(NotEvaluated::pod))
                .groupBy(WorkloadKey::of);
        Vector<PodInfo> onNewNodes = growth.newNodes().flatMap(NewNode::pods);
        return onNewNodes
                .map(WorkloadKey::of)
                .find(missing::containsKey)
                .map(name -> heldBack(
                        onNewNodes.filter(pod -> WorkloadKey.of(pod).equals(name)),
                        missing.get(name).get().size()))
                .toJavaOptional();
    }

    private static Unplaced heldBack(Vector<PodInfo> pods, int missing) {
        WorkloadKey name = WorkloadKey.of(pods.head());
        return Refusal.byLimit(
                pods.toJavaList(),
                "all-or-nothing",
                Phrases.count(missing, "other pod") + " of " + name.namespace() + "/"
                        + name.workload().name() + " would have no node");
    }

    /** The pods that found no node keep their own reasons. */
    private void withdraw(WorkloadKey name, Growth growth, int missing) {
        Predicate<PodInfo> belongs = pod -> WorkloadKey.of(pod).equals(name);
        unplaced = unplaced.appendAll(growth.unplaced()
                        .filter(entry -> entry.pods().exists(belongs))
                        .map(entry -> new Unplaced(
                                entry.pods().filter(belongs),
                                entry.cause(),
                                entry.plugin(),
                                entry.reasons(),
                                entry.details())))
                .append(heldBack(growth.placements().map(Assignment::pod).filter(belongs), missing));
        unknown = unknown.appendAll(growth.notEvaluated().filter(entry -> belongs.test(entry.pod())));
        asking.removeIf(belongs);
    }
}
