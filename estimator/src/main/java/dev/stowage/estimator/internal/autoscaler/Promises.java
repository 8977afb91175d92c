package dev.stowage.estimator.internal.autoscaler;

import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.autoscaler.ScalingView.Order;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The node that each pending pod was planned for, in the plans' order. Packed afresh, the same pods might need more nodes than
 * were bought for them.
 */
record Promises(Vector<Promise> all) {
    static final Promises NONE = new Promises(Vector.empty());

    record Promise(ObjectKey pod, Target target) {}

    /**
     * A node, or an order for one.
     *
     * @param offering what an order is for; empty for a node that had joined
     */
    record Target(String node, String offering) {
        static Target joined(String node) {
            return new Target(node, "");
        }

        static Target of(Order order) {
            return new Target(order.node(), kindOf(order.offering()));
        }

        /** An order that is yet to be made. No node can have its name. */
        static Target purchase(int number, Offering offering) {
            return new Target("#" + number, kindOf(offering));
        }
    }

    /** Offerings are made anew whenever the groups are, so they are compared by their description. */
    static String kindOf(Offering offering) {
        return offering.toString();
    }

    /** Follows each order that has got its name, or a new one, to one of the new orders for the same offering. */
    Promises renamed(Predicate<String> exists, Vector<Order> newOrders) {
        List<Target> free = new ArrayList<>(newOrders.map(Target::of).toJavaList());
        Map<Target, Optional<Target>> successors = new HashMap<>();
        return new Promises(all.flatMap(promise -> exists.test(promise.target.node)
                ? List.of(promise)
                : successors.computeIfAbsent(promise.target, lost -> take(free, lost.offering)).stream()
                        .map(target -> new Promise(promise.pod, target))
                        .toList()));
    }

    /** Removes and returns the first target for this offering. */
    static Optional<Target> take(List<Target> targets, String offering) {
        Optional<Target> first = targets.stream()
                .filter(target -> target.offering.equals(offering))
                .findFirst();
        first.ifPresent(targets::remove);
        return first;
    }

    /** Places the pods that still wait and still fit in the snapshot, and returns the promises to them. */
    Promises keptIn(ClusterSnapshot snapshot, Map<ObjectKey, PodInfo> pending, SchedulerPluginRunner runner) {
        List<Promise> kept = new ArrayList<>();
        for (Promise promise : all) {
            PodInfo pod = pending.get(promise.pod);
            if (pod != null
                    && snapshot.getNodeInfo(promise.target.node).isPresent()
                    && runner.schedulePod(snapshot, pod, promise.target.node).fits()) {
                kept.add(promise);
            }
        }
        return new Promises(Vector.ofAll(kept));
    }

    Set<ObjectKey> pods() {
        return all.map(Promise::pod).toJavaSet();
    }

    Set<String> nodes() {
        return all.map(promise -> promise.target.node).toJavaSet();
    }
}
