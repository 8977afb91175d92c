package dev.stowage.estimator.overview;

/** The GPUs of one kind, on one node or in the cluster. */
public final class GpuUse {
    private final String kind;
    private final long total;
    private final long free;
    private final int nodes;
    private final int wholeNodes;

    private GpuUse(String kind, long total, long free, int nodes, int wholeNodes) {
        this.kind = kind;
        this.total = total;
        this.free = free;
        this.nodes = nodes;
        this.wholeNodes = wholeNodes;
    }

    static GpuUse onOneNode(String kind, long total, long free, boolean whole) {
        return new GpuUse(kind, total, free, 1, whole ? 1 : 0);
    }

    /** The product's name where the cluster gives it, and else the resource's or the driver's. */
    public String kind() {
        return kind;
    }

    public long total() {
        return total;
    }

    public long free() {
        return free;
    }

    /** How many nodes have this kind. */
    public int nodes() {
        return nodes;
    }

    /** How many of those have all their GPUs free, as a pod that needs a whole node would want. */
    public int wholeNodes() {
        return wholeNodes;
    }

    GpuUse plus(GpuUse other) {
        return new GpuUse(
                kind, total + other.total, free + other.free, nodes + other.nodes, wholeNodes + other.wholeNodes);
    }
}
