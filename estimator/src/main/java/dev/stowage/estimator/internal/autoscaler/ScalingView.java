package dev.stowage.estimator.internal.autoscaler;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.ObjectKey;
import io.vavr.collection.Vector;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What the autoscaler sees at one look.
 *
 * @param groups the groups that it manages
 * @param revision differs between two views unless the cluster is the same
 * @param orders the machines that were asked for. One whose Node is up may be left out
 * @param isRemovable whether the member of this name is the autoscaler's to remove
 * @param leaving the members whose removal has begun, and when it did
 * @param unwoken pending pods for which nothing has happened since the last look that could help them. Naming them only saves work
 */
public record ScalingView(
        Cluster cluster,
        NodeGroups groups,
        long revision,
        Vector<Order> orders,
        Predicate<String> isRemovable,
        Map<String, Instant> leaving,
        Set<ObjectKey> unwoken) {
    /**
     * A machine that was asked for.
     *
     * @param node its Node's name. Until the Node joins, any name that is unique; it may change from one look to the next
     * @param hasFailed whether the cloud has said that it will never start
     */
    public record Order(String node, Offering offering, Instant at, boolean hasFailed) {}
}
