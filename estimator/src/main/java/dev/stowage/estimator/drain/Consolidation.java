package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Drains one node after another, those that save the most for the least moving first. Their pods go to the nodes that
 * come last in that order, and a node that has taken a pod stays, so no pod moves twice.
 */
final class Consolidation {
    private static final String DISABLED = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

    private record Candidate(NodeInfo node, Optional<NodeGroup> group, double utilisation) {
        Optional<Double> price() {
            return group.flatMap(NodeGroup::pricePerHour).map(BigDecimal::doubleValue);
        }

        /** What a core's worth of moving saves. */
        double saving() {
            return price().orElseThrow()
                    / Math.max(
                            1, utilisation * (double) node.spec().allocatable().milliCpu());
        }
    }

    private final Draining draining;
    private final NodeGroups groups;
    private final Settings settings;
    private final Map<String, Integer> sizes = new HashMap<>();
    private final Set<String> receivers = new HashSet<>();

    Consolidation(Draining draining, NodeGroups groups, Settings settings) {
        this.draining = draining;
        this.groups = groups;
        this.settings = settings;
    }

    List<NodeDrain> among(Predicate<NodeInfo> isCandidate) {
        List<NodeInfo> staying = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        List<NodeDrain> spared = new ArrayList<>();
        for (NodeInfo node : draining.nodes()) {
            Optional<NodeGroup> group = groups.groupOf(node.spec());
            group.ifPresent(its -> sizes.merge(its.name(), 1, Integer::sum));
            if (!isCandidate.test(node)) {
                staying.add(node);
                continue;
            }
            Candidate candidate =
                    new Candidate(node, group, draining.utilisationOf(node).highest());
            exemption(candidate)
                    .or(() -> draining.blockerOn(node))
                    .ifPresentOrElse(
                            obstacle -> {
                                staying.add(node);
                                spared.add(draining.stays(node, obstacle));
                            },
                            () -> candidates.add(candidate));
        }
        boolean priced =
                candidates.stream().allMatch(candidate -> candidate.price().isPresent());
        candidates.sort(
                Comparator.comparingDouble(candidate -> priced ? -candidate.saving() : candidate.utilisation()));
        Destinations destinations = draining.destinations(
                staying, Vector.ofAll(candidates).reverse().map(Candidate::node).toJavaList());
        List<NodeDrain> answers = new ArrayList<>();
        candidates.forEach(candidate -> answers.add(drain(candidate, destinations)));
        answers.addAll(spared);
        return answers;
    }

    /** In a cluster without any group, every node but those of the control plane may go. */
    private Optional<Obstacle> exemption(Candidate candidate) {
        Optional<String> mark = ControlPlaneNodes.markOn(candidate.node());
        if (mark.isPresent()) {
            return Optional.of(Obstacle.of(Obstacle.Reason.CONTROL_PLANE_NODE, mark.get()));
        }
        if ("true".equals(candidate.node().spec().annotations().get(DISABLED))) {
            return Optional.of(
                    Obstacle.of(Obstacle.Reason.SCALE_DOWN_DISABLED_ANNOTATION, "has " + DISABLED + "=true"));
        }
        if (candidate.group().isEmpty() && !groups.all().isEmpty()) {
            return Optional.of(Obstacle.of(Obstacle.Reason.NOT_AUTOSCALED, "is in none of the node groups"));
        }
        return candidate.utilisation() < settings.utilisationThreshold()
                ? Optional.empty()
                : Optional.of(Obstacle.of(
                        Obstacle.Reason.NOT_UNDERUTILIZED,
                        "is " + Math.round(100 * candidate.utilisation()) + "% used, and the threshold is "
                                + Math.round(100 * settings.utilisationThreshold()) + "%"));
    }

    private NodeDrain drain(Candidate candidate, Destinations destinations) {
        NodeInfo node = candidate.node();
        NodeDrain answer = candidate
                .group()
                .filter(group -> sizes.getOrDefault(group.name(), 0) <= group.minSize())
                .map(group -> Obstacle.of(
                        Obstacle.Reason.NODE_GROUP_MIN_SIZE_REACHED,
                        "group " + group.name() + " has a minSize of " + group.minSize()))
                .or(() -> receivers.contains(node.name())
                        ? Optional.of(Obstacle.of(Obstacle.Reason.RECEIVES_PODS, "takes pods from nodes that go"))
                        : Optional.empty())
                .map(obstacle -> draining.stays(node, obstacle))
                .orElseGet(() -> draining.drain(node, destinations));
        if (answer.removable()) {
            destinations.drop(node.name());
            candidate.group().ifPresent(group -> sizes.merge(group.name(), -1, Integer::sum));
            answer.moves().map(Assignment::node).filter(receivers::add).forEach(destinations::keep);
        } else {
            destinations.keep(node.name());
        }
        return answer;
    }
}
