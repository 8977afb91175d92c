package dev.stowage.snapshot.storage;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What a node's CSINode says of one CSI driver.
 *
 * @param attachLimit how many volumes it can attach there
 * @param topologyKeys the labels that make up its topology
 * @param installed false for a driver that the node does not run, and that is only listed for the two fields below
 * @param migrated whether the node hands the volumes of the matching in-tree plugin to this driver
 * @param emptyDisks for a new node, the node-local space that it will publish, by storage class
 */
public record NodeCsiDriver(
        OptionalInt attachLimit,
        List<String> topologyKeys,
        boolean installed,
        boolean migrated,
        Map<String, StorageSpace> emptyDisks) {

    /** A driver that the node does not run. */
    public static final NodeCsiDriver ABSENT =
            new NodeCsiDriver(OptionalInt.empty(), List.of(), false, false, Map.of());

    /** An installed driver that serves no in-tree volumes. */
    public NodeCsiDriver(OptionalInt attachLimit, List<String> topologyKeys) {
        this(attachLimit, topologyKeys, true, false, Map.of());
    }

    public NodeCsiDriver asMigrated() {
        return new NodeCsiDriver(attachLimit, topologyKeys, installed, true, emptyDisks);
    }

    public NodeCsiDriver withEmptyDisks(Map<String, StorageSpace> byClass) {
        return new NodeCsiDriver(attachLimit, topologyKeys, installed, migrated, Map.copyOf(byClass));
    }
}
