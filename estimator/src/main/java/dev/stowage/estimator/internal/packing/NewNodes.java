package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.internal.offerings.Charge;
import dev.stowage.estimator.internal.offerings.Limits;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The nodes that a {@link Packer} has added, known by their positions from 0, and what they leave of the limits. */
public final class NewNodes {
    private final Limits limits;
    private final long[] room;
    private final Bins bins;
    private final List<NodeKind> kinds = new ArrayList<>();

    /** As they were with their first pod, which is all that a limiter may rely on. */
    private final List<NodeInfo> added = new ArrayList<>();

    private final Tally tally = new Tally();
    private long cost;

    NewNodes(Limits limits, int width) {
        this.limits = limits;
        room = limits.room();
        bins = new Bins(width);
    }

    public int size() {
        return kinds.size();
    }

    /** On the scale of {@link NodeKind#cost}. */
    public long cost() {
        return cost;
    }

    public Tally tally() {
        return tally;
    }

    /** False if a quota has no room for the node. A user's limiter may forbid it even so. */
    public boolean haveRoomFor(NodeKind kind) {
        return Charge.fit(kind.charges(), room);
    }

    /** The limit that forbids another such node, if any does. */
    public Optional<String> limitOn(NodeKind kind) {
        return limits.against(kind.group(), kind.charges(), room, added);
    }

    Bins bins() {
        return bins;
    }

    List<NodeKind> kinds() {
        return kinds;
    }

    String nextName(NodeKind kind) {
        return kind.zone().group().nodeName(tally.of(kind.zone().group()));
    }

    /** Returns the node's position. */
    int add(NodeKind kind, NodeInfo node) {
        kinds.add(kind);
        added.add(node);
        count(kind, 1);
        return bins.add(node.name(), kind.capacity());
    }

    /** Follows a rollback of the bins. */
    void dropThoseWithoutBins() {
        while (kinds.size() > bins.size()) {
            added.remove(added.size() - 1);
            count(kinds.remove(kinds.size() - 1), -1);
        }
    }

    private void count(NodeKind kind, int change) {
        Charge.deduct(kind.charges(), change, room);
        tally.add(kind, change);
        cost += change * kind.cost();
    }
}
