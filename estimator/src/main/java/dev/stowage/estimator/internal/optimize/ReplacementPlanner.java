package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.GroupLimit;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.PackedMoves;
import dev.stowage.estimator.internal.drain.Twins;
import dev.stowage.estimator.internal.optimize.Recipe.Care;
import dev.stowage.estimator.internal.optimize.Replacement.Purchase;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Works out the cheapest way to do without some nodes: the packer puts what it can of their pods on the other nodes, and
 * the plan's search buys nodes for the rest. It leaves the snapshot as it found it.
 */
final class ReplacementPlanner {
    /** A saving below this share of the removed nodes' price is not worth the evictions. */
    private static final BigDecimal LEAST_SAVING = new BigDecimal("0.01");

    /** A rule to leave out, so as to learn what it costs. */
    enum Waiver {
        REDUNDANCY,
        MIN_SIZE
    }

    private final Baseline baseline;
    private final Settings settings;
    private final AllowedOfferings allowed;
    private final ClusterSnapshot snapshot;
    private final ToDoubleFunction<String> likelihoodOfGoing;

    /** Pods go first to the nodes that are least likely to be removed, so that few move twice. */
    ReplacementPlanner(
            Baseline baseline,
            AllowedOfferings allowed,
            ClusterSnapshot snapshot,
            ToDoubleFunction<String> likelihoodOfGoing) {
        this.baseline = baseline;
        this.allowed = allowed;
        this.snapshot = snapshot;
        this.likelihoodOfGoing = likelihoodOfGoing;
        settings = baseline.settings();
    }

    /** With the other nodes alone. */
    Either<Obstacle, Replacement> remove(Vector<String> leaving, Care care) {
        return snapshot.tryOut(() -> {
            int moves = movesOff(leaving);
            Filled filled = fillExisting(leaving, care, Set.of());
            return filled.left().isEmpty()
                    ? toppedUp(leaving, Vector.empty()).flatMap(all -> priced(leaving, all, filled.packing(), moves))
                    : Either.left(Obstacle.of(Obstacle.Reason.NO_SAVING, "its pods do not fit the other nodes"));
        });
    }

    Either<Obstacle, Replacement> replace(Vector<String> leaving) {
        return replace(leaving, Care.NONE, Set.of());
    }

    /** With new nodes for the pods that the others do not take. */
    Either<Obstacle, Replacement> replace(Vector<String> leaving, Care care, Set<Waiver> waived) {
        return snapshot.tryOut(() -> {
            int moves = movesOff(leaving);
            Filled filled = fillExisting(leaving, care, waived);
            if (!filled.left().isEmpty()) {
                cordonAllBut(allowed.suitsPodsOf(leaving));
            }
            Strategy strategy = care == Care.FOR_NEW_NODES ? Strategy.TIGHT : Strategy.FIRST_FIT;
            Plan plan = new Planner(
                            settings.assumePacked().withStrategy(strategy).withProgress(ProgressListener.NONE))
                    .plan(snapshot, filled.left(), allowed.inPlaceOf(leaving));
            if (plan.placements().size() < filled.left().size()) {
                return Either.left(noPlace(plan, filled.left()));
            }
            Vector<Purchase> bought =
                    plan.scaleUps().flatMap(ScaleUp::newNodes).map(node -> new Purchase(node.name(), node.offering()));
            Vector<Assignment> seats = plan.placements();
            // The plan does not know the names of the nodes that earlier steps removed.
            NewNodeNames names = namesBeside(bought);
            for (Purchase clash : bought.filter(purchase -> baseline.has(purchase.name()))) {
                String name = names.next(clash.group().name());
                bought = bought.replace(clash, new Purchase(name, clash.offering()));
                seats = seats.map(seat -> seat.node().equals(clash.name()) ? new Assignment(seat.pod(), name) : seat);
            }
            Vector<Assignment> packing = filled.packing().appendAll(seats);
            Either<Obstacle, Vector<Purchase>> all =
                    waived.contains(Waiver.MIN_SIZE) ? Either.right(bought) : toppedUp(leaving, bought);
            return all.flatMap(purchases -> priced(leaving, purchases, packing, moves));
        });
    }

    /** Other nodes in place of a packing's, each time with more room, as far as they save money and keep to the limits. */
    Stream<Replacement> roomierThan(Replacement packed) {
        return EvenNodes.inPlaceOf(packed, baseline, allowed, snapshot)
                .toJavaStream()
                .flatMap(offerings -> snapshot.tryOut(() -> withinLimits(packed, offerings)).stream());
    }

    private Optional<Replacement> withinLimits(Replacement packed, Vector<Offering> offerings) {
        vacate(packed.leaving());
        List<NodeInfo> nodes = new ArrayList<>(snapshot.listNodeInfos());
        Vector<Purchase> bought = Vector.empty();
        NewNodeNames names = namesBeside(bought);
        for (Offering offering : offerings) {
            NodeGroup group = offering.group();
            bought = bought.append(new Purchase(names.next(group.name()), offering));
            if (settings.limiter()
                    .roomFor(group, nodes)
                    .filter(room -> room.nodes() < 1)
                    .isPresent()) {
                return Optional.empty();
            }
            nodes.add(offering.template().emptyNode(bought.last().name()));
        }
        return offerings
                        .map(Offering::group)
                        .distinct()
                        .forAll(group -> limitsExceededBy(group, nodes).isEmpty())
                ? toppedUp(packed.leaving(), bought)
                        .flatMap(all -> priced(packed.leaving(), all, Vector.empty(), packed.moves()))
                        .toJavaOptional()
                : Optional.empty();
    }

    static Vector<GroupLimit> limitsExceededBy(NodeGroup group, List<NodeInfo> nodes) {
        return group.limits()
                .filter(limit -> nodes.stream()
                                .filter(node -> group.contains(node.spec()))
                                .mapToLong(node -> limit.amountOf(node.spec()))
                                .sum()
                        > limit.most());
    }

    /**
     * Evicts the nodes' pods. The nodes stay, with no room and in no group: while they are drained they still count in a
     * spread, but a limit is on the nodes that a step leaves behind.
     */
    private List<Redundancy.Evicted> vacate(Vector<String> leaving) {
        List<Redundancy.Evicted> evicted = new ArrayList<>();
        for (String name : leaving) {
            NodeInfo node = snapshot.nodeInfo(name);
            Optional<String> zone = Optional.ofNullable(node.labels().get(Labels.ZONE));
            baseline.rules()
                    .evictAll(snapshot, name)
                    .forEach(pod -> evicted.add(new Redundancy.Evicted(pod, name, zone)));
            snapshot.updateNode(snapshot.nodeInfo(name).spec().toBuilder()
                    .allocatable(Resources.NONE)
                    .capacity(Resources.NONE)
                    .annotations(Labels.NONE)
                    .planned(true)
                    .build());
        }
        return evicted;
    }

    /** A plan would fill any node that is open. */
    private void cordonAllBut(Predicate<NodeInfo> suitable) {
        snapshot.listNodeInfos().stream()
                .filter(suitable.negate())
                .toList()
                .forEach(node -> Cordon.put(snapshot, node.name()));
    }

    /** The pods that the other nodes took, and the rest. */
    private record Filled(Vector<Assignment> packing, List<PodInfo> left) {}

    /** Evicts the pods of the leaving nodes, and packs what it can of them on the others. */
    private Filled fillExisting(Vector<String> leaving, Care care, Set<Waiver> waived) {
        List<Redundancy.Evicted> evicted = vacate(leaving);
        List<PodInfo> pods = waived.contains(Waiver.REDUNDANCY)
                ? evicted.stream().map(Redundancy.Evicted::pod).toList()
                : baseline.redundancy().constrain(evicted, snapshot);
        List<NodeInfo> open = snapshot.listNodeInfos().stream()
                .filter(allowed.suitsPodsOf(leaving).and(Cordon::isOpen))
                .sorted(Comparator.<NodeInfo>comparingDouble(node -> likelihoodOfGoing.applyAsDouble(node.name()))
                        .thenComparing(NodeInfo::name))
                .toList();
        Packer packer = Packer.onExistingNodes(snapshot, settings.runner(), open);
        Function<PodInfo, Optional<String>> place =
                care == Care.FOR_EXISTING_NODES ? new ShapeFit(packer, snapshot, open, pods)::place : packer::place;
        List<Assignment> packing = new ArrayList<>();
        List<PodInfo> left = new ArrayList<>();
        for (PodInfo pod : pods.stream().sorted(PackedMoves.HARDEST_FIRST).toList()) {
            boolean failsLikeItsTwin =
                    !left.isEmpty() && Twins.kindOf(left.get(left.size() - 1)).equals(Twins.kindOf(pod));
            Optional<String> seat = failsLikeItsTwin ? Optional.empty() : place.apply(pod);
            seat.ifPresentOrElse(node -> packing.add(new Assignment(pod, node)), () -> left.add(pod));
        }
        return new Filled(Vector.ofAll(packing), left);
    }

    private static Obstacle noPlace(Plan plan, List<PodInfo> pods) {
        if (!plan.notEvaluated().isEmpty()) {
            return Obstacle.of(
                    Obstacle.Reason.NOT_EVALUATED,
                    plan.notEvaluated().head().pod(),
                    plan.notEvaluated().head().reason());
        }
        Optional<Unplaced> first = plan.unplaced().headOption().toJavaOptional();
        return new Obstacle(
                Obstacle.Reason.NO_PLACE_TO_MOVE_PODS,
                Optional.of(first.map(entry -> entry.pods().head()).orElse(pods.get(0))),
                first.map(entry -> entry.details().isEmpty() ? entry.reasons() : entry.details())
                        .orElse(Vector.empty())
                        .prepend("no other node takes it, and no node that may be added"),
                Optional.empty());
    }

    /** With the cheapest nodes that keep each group at its {@code minSize}, or at today's size if that is less. */
    private Either<Obstacle, Vector<Purchase>> toppedUp(Vector<String> leaving, Vector<Purchase> bought) {
        Vector<Purchase> all = bought;
        NewNodeNames names = namesBeside(bought);
        for (NodeGroup group : baseline.groupsOf(leaving)) {
            Vector<String> own =
                    leaving.filter(name -> group.contains(baseline.node(name).spec()));
            long staying = group.minSize() == 0
                    ? 0
                    : snapshot.listNodeInfos().stream()
                            .filter(node -> group.contains(node.spec()))
                            .count();
            long missing = Math.min(group.minSize() - staying, own.size())
                    - all.count(purchase -> purchase.group().name().equals(group.name()));
            for (String replaced : own.take((int) Math.max(0, missing))) {
                Optional<Offering> cheapest =
                        allowed.cheapestOf(group, baseline.node(replaced).zone());
                if (cheapest.isEmpty()) {
                    return Either.left(minSizeOf(group));
                }
                all = all.append(new Purchase(names.next(group.name()), cheapest.get()));
            }
        }
        return Either.right(all);
    }

    static Obstacle minSizeOf(NodeGroup group) {
        return Obstacle.of(
                        Obstacle.Reason.NODE_GROUP_MIN_SIZE_REACHED,
                        "group " + group.name() + " has a minSize of " + group.minSize())
                .liftedBy("lower the group's minSize");
    }

    /** Names that no node has or had, and none of these purchases. */
    private NewNodeNames namesBeside(Vector<Purchase> bought) {
        Set<String> taken = bought.map(Purchase::name).toJavaSet();
        return new NewNodeNames(
                name -> snapshot.getNodeInfo(name).isPresent() || baseline.has(name) || taken.contains(name));
    }

    private Either<Obstacle, Replacement> priced(
            Vector<String> leaving, Vector<Purchase> bought, Vector<Assignment> packing, int moves) {
        BigDecimal before = PricedNode.costOf(leaving.map(baseline::node));
        BigDecimal saving = before.subtract(bought.map(Purchase::price).fold(BigDecimal.ZERO, BigDecimal::add));
        if (saving.compareTo(before.multiply(LEAST_SAVING)) <= 0) {
            return Either.left(Obstacle.of(
                    Obstacle.Reason.NO_SAVING, "its pods fit neither the other nodes nor cheaper new ones"));
        }
        return Either.right(new Replacement(leaving, bought, packing, saving, moves));
    }

    /** How many pods that run today are on the nodes, and would be evicted. */
    int movesOff(Vector<String> nodes) {
        return nodes.map(name -> EvictionRules.evictedFrom(snapshot.nodeInfo(name))
                        .count(pod -> baseline.running(pod).isPresent()))
                .sum()
                .intValue();
    }
}
