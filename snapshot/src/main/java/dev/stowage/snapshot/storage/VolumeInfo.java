package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolume.
 *
 * @param claim the claim that it is bound to or reserved for
 * @param available false once it is bound, released, failed or being deleted
 * @param driver the CSI driver that attaches it, or an empty string; {@code handle} is its name for the volume
 * @param inTree null unless one of Kubernetes' built-in volume plugins describes it
 */
public record VolumeInfo(
        String name,
        Labels labels,
        String storageClass,
        List<String> accessModes,
        long size,
        String volumeMode,
        String attributesClass,
        @Nullable NodeSelector nodeAffinity,
        @Nullable ObjectKey claim,
        boolean available,
        String driver,
        String handle,
        @Nullable InTree inTree) {

    /** The node affinity that an in-tree volume has on the nodes that have migrated its plugin. */
    public record InTree(@Nullable NodeSelector migratedAffinity) {}

    /** The affinity by which a node is judged once the volume is bound; null if any node will do. */
    public @Nullable NodeSelector boundAffinityOn(NodeSpec node) {
        boolean migrated =
                node.csiDrivers().getOrDefault(driver, NodeCsiDriver.ABSENT).migrated();
        return inTree != null && migrated ? inTree.migratedAffinity() : nodeAffinity;
    }

    public boolean isReachableFrom(NodeSpec node) {
        return nodeAffinity == null || nodeAffinity.matches(node.name(), node.labels());
    }
}
