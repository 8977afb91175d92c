package dev.stowage.estimator.internal.packing;

import java.util.Arrays;

/** Counts new nodes by group and by zone, to keep them in balance. */
public final class Tally {
    private int[] byGroup = new int[0];
    private int[] byZone = new int[0];

    public void add(NodeKind kind, int change) {
        byGroup = added(byGroup, kind.zone().group().number(), change);
        byZone = added(byZone, kind.zone().number(), change);
    }

    private static int[] added(int[] counts, int at, int change) {
        int[] wide = at < counts.length ? counts : Arrays.copyOf(counts, 2 * at + 1);
        wide[at] += change;
        return wide;
    }

    int of(GrowingGroup group) {
        return group.number() < byGroup.length ? byGroup[group.number()] : 0;
    }

    /** The new nodes of the kind's group in its zone. */
    public int inZoneOf(NodeKind kind) {
        return kind.zone().number() < byZone.length ? byZone[kind.zone().number()] : 0;
    }

    /**
     * Which of two equally good kinds should get the next node: the smallest group's, and within it the emptiest zone's,
     * members included. Karpenter keeps no balance between its pools, and prefers the one whose name comes later.
     */
    public int compareTurns(NodeKind a, NodeKind b) {
        if (a.group().isNodePool() && b.group().isNodePool() && !a.group().equals(b.group())) {
            return b.group().name().compareTo(a.group().name());
        }
        GrowingGroup first = a.zone().group();
        GrowingGroup second = b.zone().group();
        return first.equals(second) || first.size() + of(first) == second.size() + of(second)
                ? Integer.compare(a.zone().size() + inZoneOf(a), b.zone().size() + inZoneOf(b))
                : Integer.compare(first.size() + of(first), second.size() + of(second));
    }
}
