package dev.stowage.estimator.internal.autoscaler;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.drain.Utilisation;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Release;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Removal;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Shrinkage;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One look's scale-down. A node's use is checked at every look. Its drain, which costs far more, is tried when its unneeded
 * time starts, when that ends, and at every look while it is leaving. Used once.
 */
final class Shrinking {
    /** The Cluster Autoscaler's {@code --scale-down-utilization-threshold}. */
    private static final double DEFAULT_THRESHOLD = 0.5;

    /** The Cluster Autoscaler's {@code --unremovable-node-recheck-timeout}. */
    private static final Duration RECHECK = Duration.ofMinutes(5);

    private static final Duration LONGEST_REMOVAL = Duration.ofMinutes(15);

    /** Nobody changes the maps. */
    record Memory(Map<String, Instant> unneededSince, Map<String, Blocked> blocked, Map<String, Use> uses) {
        static final Memory EMPTY = new Memory(Map.of(), Map.of(), Map.of());
    }

    /**
     * When a node could not be drained, and how things stood then.
     *
     * @param budgets the disruption budgets that kept it
     */
    record Blocked(Instant at, long revision, int pods, List<DisruptionBudget> budgets) {}

    /** The share of a node that is used, and what it was worked out from. */
    record Use(NodeInfo node, DraSnapshot devices, double share) {}

    private final Settings settings;
    private final Drainer drainer;
    private final ScalingView view;
    private final Instant now;
    private final Lazy<Map<ObjectKey, Integer>> disruptionsAllowed;
    private final Map<String, Use> usesBefore;
    private final Map<String, Instant> unneededSince;
    private final Map<String, Blocked> blocked;
    private final Map<String, Use> uses = new HashMap<>();
    private final List<Removal> removals = new ArrayList<>();
    private final List<Release> releases = new ArrayList<>();
    private final List<NodeDrain> kept = new ArrayList<>();

    Shrinking(Settings settings, ScalingView view, Memory before, Instant now) {
        this.settings = settings;
        this.view = view;
        this.now = now;
        drainer = new Drainer(settings.assumeWholeInput());
        disruptionsAllowed = Lazy.of(() -> view.cluster().budgets().stream()
                .collect(Collectors.toMap(DisruptionBudget::key, DisruptionBudget::disruptionsAllowed)));
        usesBefore = before.uses;
        unneededSince = new HashMap<>(before.unneededSince);
        blocked = new HashMap<>(before.blocked);
    }

    Shrinkage decide(Vector<String> starting) {
        boolean isBusy = continueRemovals();
        if (settings.scalesDown()) {
            Map<String, NodeInfo> underused = underused(starting);
            unneededSince.keySet().retainAll(underused.keySet());
            blocked.keySet().retainAll(underused.keySet());
            blocked.entrySet()
                    .removeIf(
                            entry -> isWorthRetrying(requireNonNull(underused.get(entry.getKey())), entry.getValue()));
            // While a node is leaving, the groups' sizes and the budgets cannot be counted on.
            if (!isBusy) {
                startTimers(underused.keySet());
                beginRemovals();
            }
        }
        return new Shrinkage(
                Vector.ofAll(removals),
                Vector.ofAll(releases),
                Vector.ofAll(unneededSince.keySet())
                        .appendAll(removals.stream()
                                .map(removal -> removal.drain().name())
                                .toList())
                        .sorted(),
                Vector.ofAll(kept));
    }

    Memory memory() {
        return new Memory(unneededSince, blocked, uses);
    }

    Stream<Instant> deadlines() {
        return Stream.concat(
                unneededSince.values().stream().map(since -> since.plus(settings.unneededTime())),
                blocked.values().stream().filter(this::isStale).map(block -> block.at.plus(RECHECK)));
    }

    /** Judges the drains that are under way again, since pods may have come meanwhile. Says whether any node is leaving. */
    private boolean continueRemovals() {
        List<String> ours =
                view.leaving().keySet().stream().filter(view.isRemovable()).toList();
        for (NodeDrain drain : ours.isEmpty()
                ? Vector.<NodeDrain>empty()
                : drainer.together(view.cluster(), ours).nodes()) {
            // A budget recovers as the pods that were evicted before come back.
            Optional<Obstacle> lasting =
                    drain.obstacle().filter(obstacle -> obstacle.reason() != Obstacle.Reason.NOT_ENOUGH_PDB);
            if (lasting.isPresent()) {
                releases.add(new Release(drain.name(), ScalingDecision.describe(lasting.get())));
            } else if (isOverdue(requireNonNull(view.leaving().get(drain.name())))) {
                releases.add(new Release(drain.name(), "it has not gone in " + Durations.format(LONGEST_REMOVAL)));
            } else {
                removals.add(new Removal(drain, groupOf(drain), Optional.empty()));
            }
        }
        return !ours.isEmpty() || !view.leaving().values().stream().allMatch(this::isOverdue);
    }

    private boolean isOverdue(Instant removalBegan) {
        return now.isAfter(removalBegan.plus(LONGEST_REMOVAL));
    }

    private String groupOf(NodeDrain drain) {
        return view.groups().groupOf(drain.info().spec()).orElseThrow().name();
    }

    /** The little-used nodes of the groups that are above their minimum size. */
    private Map<String, NodeInfo> underused(Vector<String> starting) {
        double threshold =
                Double.isFinite(settings.utilisationThreshold()) ? settings.utilisationThreshold() : DEFAULT_THRESHOLD;
        Map<NodeGroup, List<NodeInfo>> members = new HashMap<>();
        for (NodeInfo node : view.cluster().state().nodes()) {
            view.groups()
                    .groupOf(node.spec())
                    .ifPresent(group -> members.computeIfAbsent(group, unused -> new ArrayList<>())
                            .add(node));
        }
        return members.entrySet().stream()
                .filter(group -> group.getValue().size() > group.getKey().minSize())
                .flatMap(group -> group.getValue().stream())
                .filter(node -> view.isRemovable().test(node.name())
                        && !view.leaving().containsKey(node.name())
                        && !starting.contains(node.name())
                        && shareOf(node) < threshold)
                .collect(Collectors.toMap(NodeInfo::name, node -> node));
    }

    @SuppressWarnings("ReferenceEquality") // Both are immutable, and comparing them costs more than the figure does.
    private double shareOf(NodeInfo node) {
        DraSnapshot devices = view.cluster().state().objects().dra();
        Use use = usesBefore.get(node.name());
        if (use == null || use.node != node || (!node.slices().isEmpty() && use.devices != devices)) {
            use = new Use(node, devices, Utilisation.of(node, devices).highest());
        }
        uses.put(node.name(), use);
        return use.share;
    }

    private boolean isStale(Blocked block) {
        return block.revision != view.revision();
    }

    private boolean isWorthRetrying(NodeInfo node, Blocked block) {
        return node.pods().size() < block.pods
                || block.budgets.stream().anyMatch(this::allowsMore)
                || (isStale(block) && !now.isBefore(block.at.plus(RECHECK)));
    }

    private boolean allowsMore(DisruptionBudget before) {
        return disruptionsAllowed.get().getOrDefault(before.key(), Integer.MAX_VALUE) > before.disruptionsAllowed();
    }

    private void startTimers(Set<String> underused) {
        Set<String> unjudged = underused.stream()
                .filter(name -> !unneededSince.containsKey(name) && !blocked.containsKey(name))
                .collect(Collectors.toSet());
        if (unjudged.isEmpty()) {
            return;
        }
        for (NodeDrain drain : drainer.each(view.cluster(), node -> unjudged.contains(node.name()))
                .nodes()) {
            if (drain.removable()) {
                unneededSince.put(drain.name(), now);
            } else {
                block(drain);
            }
        }
    }

    private void beginRemovals() {
        Set<String> due = unneededSince.entrySet().stream()
                .filter(entry -> !now.isBefore(entry.getValue().plus(settings.unneededTime())))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        if (due.isEmpty()) {
            return;
        }
        Drain drain = drainer.consolidate(view.cluster(), view.groups(), node -> due.contains(node.name()));
        // When some go, the others may only have had to wait for them, as for a budget, and stay due.
        if (drain.removable().isEmpty()) {
            drain.nodes().forEach(this::block);
        }
        for (NodeDrain node : drain.removable()) {
            Instant since = requireNonNull(unneededSince.remove(node.name()));
            removals.add(new Removal(node, groupOf(node), Optional.of(Duration.between(since, now))));
        }
    }

    private void block(NodeDrain drain) {
        unneededSince.remove(drain.name());
        List<DisruptionBudget> budgets = drain.obstacle()
                .filter(obstacle -> obstacle.reason() == Obstacle.Reason.NOT_ENOUGH_PDB)
                .flatMap(Obstacle::pod)
                .map(pod -> view.cluster().budgets().stream()
                        .filter(budget -> budget.selects(pod))
                        .toList())
                .orElse(List.of());
        blocked.put(
                drain.name(),
                new Blocked(now, view.revision(), drain.info().pods().size(), budgets));
        kept.add(drain);
    }
}
