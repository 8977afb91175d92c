package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers the verdicts against one pod. */
final class Refusals {
    private static final Verdict NO_NODES = Verdict.rejected("no nodes available to schedule pods");

    private final List<String> plugins = new ArrayList<>();
    private Verdict gravest = Verdict.FITS;
    private boolean lasting = true;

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
