package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.Verdict;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Gathers the verdicts against one pod. */
final class Refusals {
    private static final Verdict NO_NODES = Verdict.rejected("no nodes available to schedule pods");

    private final List<String> plugins = new ArrayList<>();
    private final int fullNodesToAsk;
    private final BitSet barred;
    private Verdict gravest = Verdict.FITS;
    private boolean lasting = true;

    /** With every plugin that refuses the pod, as a queue needs them to wake it. */
    Refusals() {
        this(Integer.MAX_VALUE, new BitSet(0));
    }

    private Refusals(int fullNodesToAsk, BitSet barred) {
        this.barred = barred;
        this.fullNodesToAsk = fullNodesToAsk;
    }

    /**
     * For a pod that no event will wake. One node that is plainly full or barred then speaks for all such.
     *
     * @param barred as {@link #barred} has it after the last pod of this one's class
     */
    static Refusals withoutQueue(BitSet barred) {
        return new Refusals(1, barred);
    }

    /** The positions of the nodes that have refused the pod's class for good. A search skips those, and adds to them. */
    BitSet barred() {
        return barred;
    }

    int fullNodesToAsk() {
        return fullNodesToAsk;
    }

    /** Whether binding other pods can cure none of them. */
    boolean areLasting() {
        return lasting;
    }

    void add(Verdict verdict) {
        lasting &= verdict.isLasting();
        if (verdict.outcome().compareTo(gravest.outcome()) > 0) {
            gravest = verdict;
        }
        if (!plugins.contains(verdict.plugin())) {
            plugins.add(verdict.plugin());
        }
    }

    Placement toPlacement() {
        return new Placement(
                Optional.empty(),
                gravest.fits() ? NO_NODES : gravest,
                plugins.stream().filter(name -> !name.isEmpty()).sorted().toList());
    }
}
