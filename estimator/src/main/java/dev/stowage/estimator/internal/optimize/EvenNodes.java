package dev.stowage.estimator.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.CoreEquivalents;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.optimize.Replacement.Purchase;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Nodes to buy when the scheduler misses a packing. It levels all nodes, whatever a packing meant them for, and the last
 * large pod needs a gap on one of them. So these nodes are of one type, and each has such a gap on top of its share,
 * which favours large ones. They are only a guess by sums: the rehearsal decides.
 */
final class EvenNodes {
    private final ClusterSnapshot snapshot;
    private final Replacement packed;
    private final Vector<Offering> offerings;

    /** Purchases from other groups than the main one, which stay as the packing has them. */
    private final Vector<Purchase> others;

    private final Vector<PodInfo> pods;
    private final Vector<NodeRules> rules;
    private final Resources demand;
    private final Resources largest;
    private final Vector<Optional<String>> zones;
    private final int fewestNodes;

    EvenNodes(Replacement packed, Baseline baseline, AllowedOfferings allowed, ClusterSnapshot snapshot) {
        this.snapshot = snapshot;
        this.packed = packed;
        String main = packed.bought()
                .maxBy(Purchase::price)
                .map(purchase -> purchase.offering().group())
                .getOrElse(() -> baseline.groupOf(packed.leaving().head()).orElseThrow())
                .name();
        offerings = allowed.inPlaceOf(packed.leaving())
                .filter(group -> group.name().equals(main))
                .flatMap(NodeGroup::offerings);
        others = packed.bought()
                .filter(purchase -> !purchase.offering().group().name().equals(main));
        Set<String> elsewhere = others.map(Purchase::name).toJavaSet();
        Vector<Assignment> own = packed.packing().filter(seat -> !elsewhere.contains(seat.node()));
        rules = own.map(seat -> seat.pod().shape().nodeRules())
                .distinct()
                .filter(one -> offerings.exists(offering -> offering.admits(one)));
        pods = own.map(Assignment::pod).filter(pod -> rules.contains(pod.shape().nodeRules()));
        demand = pods.map(pod -> pod.shape().requests()).fold(Resources.NONE, Resources::plus);
        largest = Resources.NONE.withCpuAndMemory(
                pods.map(pod -> pod.shape().requests().milliCpu()).fold(0L, Math::max),
                pods.map(pod -> pod.shape().requests().memory()).fold(0L, Math::max));
        zones = packed.leaving().map(name -> baseline.node(name).zone());
        Vector<PodInfo> onNew =
                own.filter(seat -> snapshot.getNodeInfo(seat.node()).isEmpty()).map(Assignment::pod);
        fewestNodes = Math.max(
                1,
                onNew.filter(EvenNodes::wantsANodeToItself)
                        .groupBy(PodInfo::labels)
                        .values()
                        .map(Vector::size)
                        .fold(0, Math::max));
    }

    private static boolean wantsANodeToItself(PodInfo pod) {
        return !pod.shape().hostPorts().isEmpty()
                || pod.shape().podRules().antiAffinity().stream()
                        .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME));
    }

    /** The cheapest such nodes with a gap of so many times the largest pod, and the other groups' purchases. */
    Optional<Vector<Offering>> withGap(double gap) {
        double share = Math.max(0, 1 - takenByExistingNodes(gap));
        record Choice(Vector<Offering> inZones, double nodes) {
            double cost() {
                return nodes * inZones.head().pricePerHour().orElseThrow().doubleValue();
            }
        }
        return offerings
                .groupBy(offering -> List.of(offering.instanceType(), offering.capacityType()))
                .values()
                .toJavaStream()
                .map(inZones -> new Choice(
                        inZones, Math.max(leastCount(), Math.ceil(share / shareOn(roomOf(inZones.head()), gap)))))
                .filter(choice -> Double.isFinite(choice.nodes()))
                .sorted(Comparator.comparingDouble(Choice::cost).thenComparingDouble(Choice::nodes))
                .filter(choice -> rules.forAll(one -> choice.inZones().exists(offering -> offering.admits(one))))
                .findFirst()
                .map(choice ->
                        others.map(Purchase::offering).appendAll(spread(choice.inZones(), (int) choice.nodes())));
    }

    /** Pods that mind their zone need a node in each that they leave. */
    private int leastCount() {
        boolean zonal = pods.exists(pod -> !pod.volumes().isEmpty()
                || pod.shape().podRules().spread().stream().anyMatch(spread -> spread.required()));
        return Math.max(fewestNodes, zonal ? zones.distinct().size() : 1);
    }

    /** The zones of the nodes that leave, in their proportions, keep spreads and volumes as they are. */
    private Vector<Offering> spread(Vector<Offering> inZones, int count) {
        Vector<Optional<String>> turns =
                zones.distinct().appendAll(zones.distinct().foldLeft(zones, Vector::remove));
        return Vector.range(0, count)
                .map(i -> inZones.find(offering -> offering.zone().equals(turns.get(i % turns.size())))
                        .getOrElse(inZones.head()));
    }

    private double takenByExistingNodes(double gap) {
        Set<String> leaving = packed.leaving().toJavaSet();
        // Most of the pods must be able to go there; the rules that only keep one replica apart do not count.
        Vector<NodeRules> common = pods.groupBy(pod -> pod.shape().nodeRules())
                .maxBy(alike -> alike._2
                        .map(pod -> CoreEquivalents.of(pod.shape().requests(), 0))
                        .sum()
                        .doubleValue())
                .map(alike -> alike._1)
                .toVector();
        double taken = 0;
        for (NodeInfo node : snapshot.listNodeInfos()) {
            if (Cordon.isOpen(node)
                    && !node.spec().unschedulable()
                    && !leaving.contains(node.name())
                    && common.forAll(one -> one.selects(node.spec()) && one.tolerates(node.spec()))) {
                taken += shareOn(roomOf(node), gap);
            }
        }
        return taken;
    }

    private long[] roomOf(Offering offering) {
        return room(offering.allocatable(), offering.daemonRequests());
    }

    private long[] roomOf(NodeInfo node) {
        return room(node.spec().allocatable(), node.requested());
    }

    private long[] room(Resources allocatable, Resources held) {
        long[] room = new long[demand.size()];
        for (int i = 0; i < room.length; i++) {
            room[i] = allocatable.amountAt(demand, i) - held.amountAt(demand, i);
        }
        return room;
    }

    /** The share of the pods that fits the room and leaves the gap. */
    private double shareOn(long[] room, double gap) {
        double share = 1;
        for (int i = 0; i < room.length; i++) {
            if (demand.amountAt(i) > 0) {
                double large = (double) largest.amountAt(demand, i);
                share = Math.min(
                        share,
                        (double) room[i] < large ? 0 : ((double) room[i] - gap * large) / (double) demand.amountAt(i));
            }
        }
        return Math.max(0, share);
    }
}
