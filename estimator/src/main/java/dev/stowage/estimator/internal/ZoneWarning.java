package dev.stowage.estimator.internal;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Seq;
import java.util.List;

/** Tells that a cloud's group, unlike Karpenter, may not put a new node where it was planned. */
public final class ZoneWarning {
    private ZoneWarning() {}

    /** One warning if any of the groups that are to grow spans zones, or else none. */
    public static List<String> of(Seq<NodeGroup> growing) {
        Seq<NodeGroup> spanning = growing.distinct()
                .filter(group -> !group.isNodePool() && zonesOf(group) > 1)
                .sortBy(NodeGroup::name);
        if (spanning.isEmpty()) {
            return List.of();
        }
        String subject = spanning.size() == 1
                ? "group " + spanning.head() + " spans " + zonesOf(spanning.head()) + " zones"
                : "groups " + Phrases.some(spanning.toJavaStream()) + " span zones";
        return List.of(
                subject + "; each new node is given a zone that admits its pods, but the cloud may choose another");
    }

    private static int zonesOf(NodeGroup group) {
        return group.offerings().distinctBy(Offering::zone).size();
    }
}
