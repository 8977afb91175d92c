package dev.stowage.estimator.internal.waves;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Proposes the parts of a packing that could come first. The nodes for stranded pods, and for large ones, wait. */
final class EarlyNodes {
    /** The shares of the packing to try. After the first, each is only tried if the budget allows. */
    private static final Vector<Double> SHARES = Vector.of(0.7, 1.0, 0.5, 0.85, 0.3);

    private EarlyNodes() {}

    /** The most promising first, and none empty. {@code strandedAtOnce} are the pods that all the nodes together left pending, if known. */
    static Vector<Vector<Offering>> of(Vector<NewNode> packing, List<PodInfo> strandedAtOnce) {
        Set<PodShape> stranded = strandedAtOnce.stream().map(PodInfo::shape).collect(Collectors.toSet());
        Vector<NewNode> byPods = packing.sorted(Comparator.comparing((NewNode node) -> isFor(node, stranded))
                .thenComparingDouble(EarlyNodes::largestPod));
        Vector<NewNode> bySize = byPods.sortBy(node -> Costs.sizeOf(node.offering()));
        Vector<Vector<NewNode>> orders = Vector.of(zoneByZone(byPods), byPods, bySize, bySize.reverse());
        return orders.flatMap(order -> SHARES.map(share -> order.take(Math.max(1, (int) (share * order.size())))))
                .map(part -> part.map(NewNode::offering))
                .distinctBy(part -> part.groupBy(offering -> offering).mapValues(Vector::size));
    }

    private static boolean isFor(NewNode node, Set<PodShape> shapes) {
        return node.pods().exists(pod -> shapes.contains(pod.shape()));
    }

    private static double largestPod(NewNode node) {
        return node.pods().toJavaStream().mapToDouble(Costs::sizeOf).max().orElse(0);
    }

    /** The same order within each zone, interleaved so that any first part has the zones in their proportions. */
    private static Vector<NewNode> zoneByZone(Vector<NewNode> nodes) {
        Map<Optional<String>, Long> sizes =
                nodes.toJavaStream().collect(Collectors.groupingBy(NewNode::zone, Collectors.counting()));
        Map<Optional<String>, Integer> seen = new HashMap<>();
        Map<String, Double> positions = new HashMap<>();
        for (NewNode node : nodes) {
            positions.put(
                    node.name(),
                    (seen.merge(node.zone(), 1, Integer::sum) - 0.5) / sizes.getOrDefault(node.zone(), 1L));
        }
        return nodes.sortBy(node -> positions.getOrDefault(node.name(), 0.0));
    }
}
