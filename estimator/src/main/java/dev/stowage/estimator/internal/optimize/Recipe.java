package dev.stowage.estimator.internal.optimize;

import java.util.Set;

/**
 * How one {@link StepSearch} goes about it.
 *
 * @param setSize how many nodes it first tries to replace together
 * @param removesFirst whether it begins with the nodes that can go without any purchase
 * @param favoured nodes that come before all others, whatever the ranking
 */
record Recipe(int setSize, boolean removesFirst, Ranking ranking, Care care, Set<String> favoured) {
    Recipe(int setSize, boolean removesFirst, Ranking ranking, Care care) {
        this(setSize, removesFirst, ranking, care, Set.of());
    }

    /** What a node is expected to save. The nodes with the most for each move go first. */
    enum Ranking {
        /** Its whole price, as if the other nodes had room for its pods. */
        PRICE,
        /** The part of its price that its pods are not worth. */
        WASTE,
        /** The same, as if other pods would fill most of its free room. What is left is mainly the waste of a wrong type. */
        WRONG_TYPE
    }

    /** Where a packing spends more work. */
    enum Care {
        NONE,
        /** Each pod goes to the existing node whose free room has its shape. */
        FOR_EXISTING_NODES,
        /** The new nodes are sought by the tight strategy. */
        FOR_NEW_NODES
    }

    /** The tight strategy takes too long for any plan but the one for all nodes. */
    Care careForEachSet() {
        return care == Care.FOR_NEW_NODES ? Care.NONE : care;
    }

    static Recipe ofSets(int size) {
        return new Recipe(size, true, Ranking.WASTE, Care.NONE);
    }
}
