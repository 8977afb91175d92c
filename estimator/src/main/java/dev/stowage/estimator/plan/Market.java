package dev.stowage.estimator.plan;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.packing.FirstFit;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The classes of pods that ask for a node, and the nodes on offer. Classes, groups and offers are known by their numbers. */
final class Market {
    private final ClusterSnapshot snapshot;
    private final Vector<NodeGroup> groups;
    private final List<PodClass> classes;
    private final Settings settings;
    private final List<Offer> offers = new ArrayList<>();
    private final Map<ObjectKey, Integer> classOfPod = new HashMap<>();
    private final List<NodeInfo> existing;
    private final int[] sizes;
    private final Vector<GroupEstimate> alone;

    Market(ClusterSnapshot snapshot, Vector<NodeGroup> groups, List<PodClass> unordered, Settings settings) {
        this.snapshot = snapshot;
        this.groups = groups;
        this.settings = settings;
        classes = unordered.stream()
                .sorted(Comparator.<PodClass>comparingInt(
                                alike -> alike.sample().priority())
                        .thenComparingDouble(alike -> sizeOf(alike.sample()))
                        .reversed())
                .toList();
        for (int i = 0; i < classes.size(); i++) {
            for (PodInfo pod : classes.get(i).pods()) {
                classOfPod.put(pod.key(), i);
            }
        }
        existing = snapshot.listNodeInfos();
        sizes = groups.toJavaStream()
                .mapToInt(group -> (int) existing.stream()
                        .filter(node -> group.contains(node.spec()))
                        .count())
                .toArray();
        Costs costs = new Costs(groups);
        FrozenSnapshot state = snapshot.freeze();
        List<PackingProblem> problems = groups.toJavaList().parallelStream()
                .map(group -> new PackingProblem(state.open(), group, unordered, settings))
                .toList();
        groups.forEachWithIndex((group, number) -> group.templates()
                .forEach(template ->
                        offers.add(new Offer(offers.size(), number, template, costs, problems.get(number), classes))));
        alone = Vector.ofAll(problems.parallelStream()
                .map(problem -> problem.solve(new FirstFit(), Vector.empty()))
                .toList());
    }

    /** What a pod asks for, on the scale of {@link Costs#sizeOf}. */
    static double sizeOf(PodInfo pod) {
        return Costs.sizeOf(pod.shape().requests(), pod.claims().size());
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    Settings settings() {
        return settings;
    }

    SchedulerPluginRunner runner() {
        return settings.runner();
    }

    Vector<NodeGroup> groups() {
        return groups;
    }

    /** Higher priorities first, and then larger pods. */
    List<PodClass> classes() {
        return classes;
    }

    int classOf(PodInfo pod) {
        return requireNonNull(classOfPod.get(pod.key()));
    }

    List<Offer> offers() {
        return offers;
    }

    Offer offerOf(NodeGroup group, NewNode node) {
        return offers.stream()
                .filter(offer -> groups.get(offer.group).equals(group)
                        && offer.template.zone().equals(node.zone()))
                .findFirst()
                .orElseThrow();
    }

    /** The nodes before any is added. */
    List<NodeInfo> existing() {
        return existing;
    }

    /** How many nodes the group has before any is added. */
    int sizeOf(int group) {
        return sizes[group];
    }

    /** How many nodes the group's own {@code maxSize} lets it gain. */
    int headroomOf(int group) {
        return groups.get(group)
                .maxSize()
                .map(most -> Math.max(0, most - sizes[group]))
                .orElse(Integer.MAX_VALUE);
    }

    /** Each group's first-fit packing, as if it were the only one. */
    Vector<GroupEstimate> alone() {
        return alone;
    }
}
