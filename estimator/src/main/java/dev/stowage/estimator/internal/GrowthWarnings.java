package dev.stowage.estimator.internal;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import java.util.ArrayList;
import java.util.List;

/** Tells where whoever runs a group may add other nodes than those that were planned. */
public final class GrowthWarnings {
    private GrowthWarnings() {}

    /** At most one warning about the clouds' groups that are to grow, and one about Karpenter's. */
    public static List<String> of(Seq<NodeGroup> growing) {
        Seq<NodeGroup> groups = growing.distinct().sortBy(NodeGroup::name);
        List<String> warnings = new ArrayList<>();
        Seq<NodeGroup> spanning = groups.filter(group -> !group.isNodePool() && zonesOf(group) > 1);
        if (!spanning.isEmpty()) {
            String subject = spanning.size() == 1
                    ? "group " + spanning.head() + " spans " + zonesOf(spanning.head()) + " zones"
                    : "groups " + Phrases.some(spanning.toJavaStream()) + " span zones";
            warnings.add(
                    subject + "; each new node is given a zone that admits its pods, but the cloud may choose another");
        }
        if (groups.exists(
                group -> group.isNodePool() && group.offerings().head().label(NodeLabels.NODE_POOL) != null)) {
            warnings.add(
                    "these are the cheapest nodes that Stowage finds within the NodePools' rules; Karpenter's own choice may differ");
        }
        return warnings;
    }

    private static int zonesOf(NodeGroup group) {
        return group.offerings().distinctBy(Offering::zone).size();
    }
}
