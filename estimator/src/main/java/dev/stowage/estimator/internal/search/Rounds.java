package dev.stowage.estimator.internal.search;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.plan.Expander;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The Cluster Autoscaler's loop: pack the waiting pods for each group alone, let the expanders choose one, and repeat. */
final class Rounds {
    /** What one group would add in a round. Lower scores are better. */
    private record Option(NodeGroup group, int highestPriority, Map<Expander, Double> scores) {
        double score(Expander expander) {
            return requireNonNull(scores.get(expander));
        }
    }

    private final PackingProblem problem;
    private final Packer packer;
    private final Filling filling;

    /** The options after each sequence of chosen groups. Chains that choose alike share them. */
    private final Map<List<NodeGroup>, List<Option>> options = new HashMap<>();

    private long podsPacked;

    Rounds(PackingProblem problem, Packer packer, Filling filling) {
        this.problem = problem;
        this.packer = packer;
        this.filling = filling;
    }

    /** How much work the rounds have done so far, in pods times groups. */
    long podsPacked() {
        return podsPacked;
    }

    /** Plays rounds on an empty packer, until no group can take another pod or they are no longer worth it. */
    void play(List<Expander> chain, BooleanSupplier isWorthIt) {
        // Under a shared limit, what the expanders prefer must not use up the room of more important pods.
        Comparator<Option> order = Comparator.<Option>comparingInt(
                        option -> problem.limits().areShared() ? option.highestPriority() : 0)
                .thenComparingInt(option -> option.group().weight())
                .reversed();
        for (Expander expander : chain) {
            order = order.thenComparingDouble(option -> option.score(expander));
        }
        order = order.thenComparingDouble(option -> option.score(Expander.PRICE));
        List<NodeGroup> chosen = new ArrayList<>();
        for (int before = -1; before < packer.placed() && isWorthIt.getAsBoolean(); ) {
            before = packer.placed();
            options.computeIfAbsent(List.copyOf(chosen), unused -> options()).stream()
                    .min(order)
                    .ifPresent(option -> {
                        chosen.add(option.group());
                        packer.adopt(alone(option.group()));
                        // A node in one zone lets a spread go on in the others.
                        filling.usePaidRoom();
                    });
        }
    }

    /** The packer's state after one group alone has taken what it can of the waiting pods. The packer is left as it was. */
    Packed alone(NodeGroup group) {
        List<NodeKind> kinds = problem.kindsOf(group);
        return new GroupSizes(problem, kinds).areUniform()
                ? new FirstFit(problem, packer, kinds).best()
                : packer.tryOut(() -> new Filling(problem, packer, kinds).complete(Filling.Choice.CHEAPEST));
    }

    private List<Option> options() {
        int waiting = filling.order().stream().mapToInt(packer::waiting).sum();
        List<Option> found = new ArrayList<>();
        for (NodeGroup group : waiting == 0 ? List.<NodeGroup>of() : problem.groups()) {
            podsPacked += waiting;
            Packed packed = alone(group);
            if (packed.nodes() > packer.newNodes().size()) {
                found.add(optionOf(group, packed));
            }
        }
        return found;
    }

    private Option optionOf(NodeGroup group, Packed packed) {
        List<PodInfo> pods = packed.steps().subList(packer.placed(), packed.placed()).stream()
                .map(Packed.Step::pod)
                .toList();
        Vector<NewNode> nodes = packed.newNodes().drop(packer.newNodes().size());
        double requested = pods.stream().mapToDouble(Costs::sizeOf).sum();
        return new Option(
                group,
                pods.stream().mapToInt(PodInfo::priority).max().orElseThrow(),
                Map.of(
                        Expander.LEAST_WASTE,
                        waste(nodes),
                        Expander.MOST_PODS,
                        -(double) pods.size(),
                        Expander.LEAST_NODES,
                        (double) nodes.size(),
                        Expander.PRICE,
                        (double) (packed.cost() - packer.newNodes().cost()) / Math.max(1e-3, requested),
                        Expander.PRIORITY,
                        -(double) group.priority()));
    }

    private static double waste(Vector<NewNode> nodes) {
        Resources all = nodes.map(node -> node.info().spec().allocatable()).reduce(Resources::plus);
        double resources = Stream.concat(
                        Stream.of(Resources.CPU, Resources.MEMORY), Accelerators.in(all).keySet().stream())
                .filter(name -> all.get(name) > 0)
                .mapToDouble(name -> nodes.toJavaStream()
                                .mapToDouble(node -> (double) node.info().free(name))
                                .sum()
                        / (double) all.get(name))
                .sum();
        return resources
                + nodes.flatMap(NewNode::devices)
                        .toJavaStream()
                        .mapToDouble(count -> (double) count.idle() / count.total())
                        .average()
                        .orElse(0);
    }
}
