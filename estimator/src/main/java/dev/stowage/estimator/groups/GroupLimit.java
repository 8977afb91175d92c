package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;

/** The most that a group's nodes, old and new, may have together. A resource counts in capacity, as Karpenter counts it. */
public final class GroupLimit {
    private static final String NODES = "nodes";

    private final String resource;
    private final long most;
    private final String words;

    private GroupLimit(String resource, long most, String words) {
        this.resource = resource;
        this.most = most;
        this.words = words;
    }

    static GroupLimit maxSize(String group, int most) {
        return new GroupLimit(NODES, most, "group " + group + " has a maxSize of " + most);
    }

    static GroupLimit ofPool(String pool, String resource, long most) {
        return new GroupLimit(
                resource,
                most,
                "NodePool " + pool + " has a limit of " + Resources.format(resource, most) + " " + resource);
    }

    /** Keeps a pool from growing, for a reason such as {@code is not ready}. */
    static GroupLimit noMore(String pool, String reason) {
        return new GroupLimit(NODES, 0, "NodePool " + pool + " " + reason);
    }

    boolean countsNodes() {
        return resource.equals(NODES);
    }

    /** In nodes, or in the resource's units, with CPU in thousandths. */
    public long most() {
        return most;
    }

    public long amountOf(NodeSpec node) {
        return countsNodes() ? 1 : node.capacity().get(resource);
    }

    public long amountOf(Offering offering) {
        return amountOf(offering.listing().machine().spec());
    }

    @Override
    public String toString() {
        return words;
    }
}
