package dev.stowage.estimator.timeline;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Utilisation;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The autoscaler's scale-down. A node's use is checked at every look. Its drain, which costs far more, is tried when its
 * idle time starts and again when it ends.
 */
final class IdleNodes {
    /** The Cluster Autoscaler's {@code --unremovable-node-recheck-timeout}. */
    private static final Duration RECHECK = Duration.ofMinutes(5);

    /** When a node could not be drained, and how things stood then. */
    private record Blocked(Duration at, long version, int pods) {}

    /** The last figure for a node, and what it was worked out from. */
    private record Use(NodeInfo node, DraSnapshot devices, double share) {}

    private final World world;
    private final Drainer drainer;
    private final ScaleDown rules;
    private final Map<String, Duration> idleSince = new HashMap<>();
    private final Map<String, Blocked> blocked = new HashMap<>();
    private final Map<String, Use> uses = new HashMap<>();

    IdleNodes(World world, Drainer drainer, ScaleDown rules) {
        this.world = world;
        this.drainer = drainer;
        this.rules = rules;
    }

    /** When a node next needs a look, though nothing changes. */
    Optional<Duration> nextDue() {
        return Stream.concat(
                        idleSince.values().stream().map(since -> since.plus(rules.unneededTime())),
                        blocked.values().stream()
                                .filter(this::isStale)
                                .map(block -> block.at().plus(RECHECK)))
                .min(Comparator.naturalOrder());
    }

    private boolean isStale(Blocked block) {
        return block.version() != world.logbook().version();
    }

    void look() {
        Duration now = world.agenda().now();
        Map<String, Integer> sizes = new HashMap<>();
        Set<String> underused = underused(sizes);
        idleSince.keySet().retainAll(underused);
        blocked.entrySet()
                .removeIf(entry ->
                        !underused.contains(entry.getKey()) || isWorthRetrying(entry.getKey(), entry.getValue()));
        underused.removeIf(node -> idleSince.containsKey(node) || blocked.containsKey(node));
        if (!underused.isEmpty()) {
            for (NodeDrain answer : drainer.each(world.dump(), node -> underused.contains(node.name()))
                    .nodes()) {
                if (answer.removable()) {
                    idleSince.put(answer.name(), now);
                } else {
                    block(answer);
                }
            }
        }
        Predicate<Duration> longAgo = since -> since.plus(rules.unneededTime()).compareTo(now) <= 0;
        if (idleSince.values().stream().anyMatch(longAgo)) {
            remove(
                    drainer.consolidate(
                            world.dump(),
                            world.fleet().groups(),
                            node -> Optional.ofNullable(idleSince.get(node.name()))
                                    .filter(longAgo)
                                    .isPresent()),
                    sizes);
        }
    }

    /** The little-used nodes of the groups that may shrink. Counts each group's nodes on the way through. */
    private Set<String> underused(Map<String, Integer> sizes) {
        Map<String, NodeGroup> found = new HashMap<>();
        DraSnapshot devices = world.snapshot().objects().dra();
        for (NodeInfo node : world.snapshot().listNodeInfos()) {
            world.fleet().groups().groupOf(node.spec()).ifPresent(group -> {
                sizes.merge(group.name(), 1, Integer::sum);
                if (utilisationOf(node, devices) < rules.utilizationThreshold()) {
                    found.put(node.name(), group);
                }
            });
        }
        found.values().removeIf(group -> sizes.getOrDefault(group.name(), 0) <= group.minSize());
        return found.keySet();
    }

    @SuppressWarnings("ReferenceEquality") // Both are immutable, and comparing them costs more than the figure does.
    private double utilisationOf(NodeInfo node, DraSnapshot devices) {
        Use use = uses.get(node.name());
        if (use == null || use.node() != node || (!node.slices().isEmpty() && use.devices() != devices)) {
            use = new Use(node, devices, Utilisation.of(node, devices).highest());
            uses.put(node.name(), use);
        }
        return use.share();
    }

    private boolean isWorthRetrying(String node, Blocked block) {
        return world.snapshot().nodeInfo(node).pods().size() < block.pods()
                || (isStale(block)
                        && block.at().plus(RECHECK).compareTo(world.agenda().now()) <= 0);
    }

    private void remove(Drain drain, Map<String, Integer> sizes) {
        // When some go, the others may only have had to wait for them, as for a budget. They are tried at the next
        // look.
        if (drain.removable().isEmpty()) {
            drain.nodes().forEach(this::block);
        }
        for (NodeDrain node : drain.removable()) {
            Duration idle = world.agenda().now().minus(requireNonNull(idleSince.remove(node.name())));
            String group = world.fleet()
                    .groups()
                    .groupOf(node.info().spec())
                    .orElseThrow()
                    .name();
            world.logbook()
                    .trace(TraceEntry.Kind.SCALED_DOWN, node.name(), () -> "unneeded for " + Durations.format(idle));
            world.churn().note("nodes of the group " + group + " are added and removed", sizes.getOrDefault(group, 0));
            uses.remove(node.name());
            world.nodes().remove(node.name());
        }
    }

    private void block(NodeDrain node) {
        idleSince.remove(node.name());
        blocked.put(
                node.name(),
                new Blocked(
                        world.agenda().now(),
                        world.logbook().version(),
                        world.snapshot().nodeInfo(node.name()).pods().size()));
        node.obstacle()
                .ifPresent(obstacle -> world.logbook()
                        .trace(
                                TraceEntry.Kind.KEPT,
                                node.name(),
                                () -> obstacle.pod().map(pod -> pod + ": ").orElse("")
                                        + obstacle.details().mkString("; ")));
    }
}
