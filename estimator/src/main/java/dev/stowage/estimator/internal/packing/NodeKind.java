package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.offerings.Charge;
import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.estimator.internal.offerings.Shortlist;
import java.util.List;

/** An offering, with the classes of one {@link PackingProblem} measured against it. Equal only to itself. */
public final class NodeKind {
    private final int number;
    private final Shortlist.Entry entry;
    private final KindSet set;
    private final GrowingGroup.Zone zone;
    private final long cost;
    private final int family;
    private final long[] capacity;
    private final int[] perNode;

    NodeKind(
            int number,
            Shortlist.Entry entry,
            KindSet set,
            GrowingGroup.Zone zone,
            Costs costs,
            Dimensions dimensions) {
        this.number = number;
        this.entry = entry;
        this.set = set;
        this.zone = zone;
        cost = costs.of(number);
        family = costs.familyOf(number);
        capacity = dimensions.capacityOf(entry, set);
        perNode = new int[dimensions.classes()];
        for (int i = 0; i < perNode.length; i++) {
            perNode[i] = set.mostOf(i) == 0 ? 0 : Math.min(set.mostOf(i), dimensions.bySize(i, capacity));
        }
    }

    /** Its position in {@link PackingProblem#kinds}. */
    public int number() {
        return number;
    }

    public Offering offering() {
        return entry.offering();
    }

    public NodeGroup group() {
        return entry.offering().group();
    }

    /** Equal for kinds that the filters can tell apart only by their size. Counted from 0. */
    public int set() {
        return set.number();
    }

    /** See {@link Costs#of}. */
    public long cost() {
        return cost;
    }

    /** See {@link Costs#familyOf}. */
    public int family() {
        return family;
    }

    public List<Charge> charges() {
        return entry.charges();
    }

    /** The room on an empty node, in the problem's {@link Dimensions}. Not a copy. */
    public long[] capacity() {
        return capacity;
    }

    /** An upper bound on the pods of a class that one node holds. It is 0 if an empty node refuses them for good. */
    public int perNode(int podClass) {
        return perNode[podClass];
    }

    GrowingGroup.Zone zone() {
        return zone;
    }

    @Override
    public String toString() {
        return entry.offering().toString();
    }
}
