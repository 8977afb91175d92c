package dev.stowage.estimator.plan;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kind of node that can be bought: one group's template in one zone, with the pods measured against it. */
final class Offer {
    final int number;
    final int group;
    final NodeTemplate template;
    final long cost;
    final int family;
    /** How many of the group's nodes are in this zone already. */
    final int members;

    private final PackingProblem problem;
    /** For each of the market's classes that an empty node does not refuse for good, its number in the problem. */
    private final @Nullable Integer[] classes;

    Offer(int number, int group, NodeTemplate template, Costs costs, PackingProblem problem, List<PodClass> all) {
        this.number = number;
        this.group = group;
        this.template = template;
        this.problem = problem;
        cost = costs.of(group);
        family = costs.familyOf(group);
        ClusterSnapshot snapshot = problem.snapshot();
        members = problem.group()
                .members()
                .count(name -> snapshot.getNodeInfo(name)
                        .filter(node -> template.zone()
                                .equals(Optional.ofNullable(node.labels().get(Labels.ZONE))))
                        .isPresent());
        Map<ObjectKey, Integer> admitted = new HashMap<>();
        Fork fork = snapshot.fork();
        try (fork) {
            NodeInfo node = template.addTo(snapshot, problem.runner(), problem.nodeName(0));
            for (int i = 0; i < problem.classes().size(); i++) {
                PodInfo sample = problem.classes().get(i).sample();
                Verdict verdict = problem.runner().startCycle(snapshot, sample).filter(node);
                if (verdict.fits() || (verdict.outcome() == Verdict.Outcome.REJECTED && !verdict.isLasting())) {
                    admitted.put(sample.key(), i);
                }
            }
        }
        classes = all.stream().map(alike -> admitted.get(alike.sample().key())).toArray(Integer[]::new);
    }

    boolean admits(int podClass) {
        return classes[podClass] != null;
    }

    /** The room on an empty node, in the dimensions of {@link #demandOf}. Not a copy. */
    long[] capacity() {
        return problem.dimensions().capacity();
    }

    /** Only for a class that it admits. Not a copy. */
    long[] demandOf(int podClass) {
        return problem.dimensions().demandOf(requireNonNull(classes[podClass]));
    }

    /** An upper bound on the pods of a class that one node holds. Only for a class that it admits. */
    int perNode(int podClass) {
        return problem.perNode(requireNonNull(classes[podClass]));
    }

    /** The name of the group's new node at this position, counted from 0. */
    String nodeName(int position) {
        return problem.nodeName(position);
    }
}
