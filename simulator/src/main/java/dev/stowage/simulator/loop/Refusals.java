package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers the verdicts against one pod. */
final class Refusals {
    private static final Verdict NO_NODES = Verdict.rejected("no nodes available to schedule pods");

    private final List<String> plugins = new ArrayList<>();
    private final int fullNodesToAsk;
    private Verdict gravest = Verdict.FITS;
    private boolean lasting = true;

    /** With every plugin that refuses the pod, as a queue needs them to wake it. */
    Refusals() {
        this(Integer.MAX_VALUE);
    }

    private Refusals(int fullNodesToAsk) {
        this.fullNodesToAsk = fullNodesToAsk;
    }

    /** For a pod that no event will wake. One node that is plainly full then speaks for all such. */
    static Refusals withoutQueue() {
        return new Refusals(1);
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
