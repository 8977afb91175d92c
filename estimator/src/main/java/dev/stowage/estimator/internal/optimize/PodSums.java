package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;

/**
 * Guesses from the sum of some pods' requests how many nodes of one type they need. It only shortlists: the packer or the
 * scheduler decides. A gap is room to leave free on each node, in multiples of the largest pod's CPU and memory.
 */
final class PodSums {
    /** So many nodes of one type, which has an offering in each of some zones. */
    record NodesOfType(Vector<Offering> inZones, double count) {
        double cost() {
            return count * inZones.head().pricePerHour().orElseThrow().doubleValue();
        }
    }

    private final Vector<Offering> offerings;
    private final Vector<NodeRules> rules;
    private final Vector<PodInfo> pods;
    private final Resources total;

    /** The largest request for each resource, by its position in the total. */
    private final long[] largest;

    /** Pods that none of the offerings admits are left out. */
    PodSums(Vector<PodInfo> given, Vector<Offering> offerings) {
        this.offerings = offerings;
        rules = given.map(pod -> pod.shape().nodeRules()).distinct().filter(one -> anyAdmits(offerings, one));
        pods = given.filter(pod -> rules.contains(pod.shape().nodeRules()));
        total = pods.map(pod -> pod.shape().requests()).fold(Resources.NONE, Resources::plus);
        largest = new long[total.size()];
        for (PodInfo pod : pods) {
            for (int i = 0; i < largest.length; i++) {
                largest[i] = Math.max(largest[i], pod.shape().requests().amountAt(total, i));
            }
        }
    }

    private static boolean anyAdmits(Vector<Offering> offerings, NodeRules rules) {
        return offerings.exists(offering -> offering.admits(rules));
    }

    Vector<PodInfo> pods() {
        return pods;
    }

    /** For each type that every pod fits, the nodes for a share of the pods. The cheapest come first. */
    Vector<NodesOfType> choices(double share, double gap, int fewestNodes) {
        return offerings
                .groupBy(offering -> List.of(offering.group().name(), offering.instanceType(), offering.capacityType()))
                .values()
                .toVector()
                .filter(inZones -> rules.forAll(one -> anyAdmits(inZones, one)))
                .map(inZones -> {
                    double onOne =
                            shareOn(inZones.head().allocatable(), inZones.head().daemonRequests(), gap);
                    return new NodesOfType(inZones, Math.max(fewestNodes, Math.ceil(share / onOne)));
                })
                .filter(nodes -> Double.isFinite(nodes.count()))
                .sorted(Comparator.comparingDouble(NodesOfType::cost).thenComparingDouble(NodesOfType::count));
    }

    /** The share of the pods that fits a node beside what it holds and the gap. None fits unless the largest does. */
    double shareOn(Resources allocatable, Resources held, double gap) {
        double share = 1;
        for (int i = 0; i < total.size(); i++) {
            if (total.amountAt(i) > 0) {
                long room = allocatable.amountAt(total, i) - held.amountAt(total, i);
                double free = isLevelled(total.nameAt(i)) ? gap * (double) largest[i] : 0;
                share = Math.min(share, room < largest[i] ? 0 : ((double) room - free) / (double) total.amountAt(i));
            }
        }
        return Math.max(0, share);
    }

    private static boolean isLevelled(String resource) {
        return resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY);
    }
}
