package dev.stowage.estimator.internal.packing;

import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Optional;

/** Counts checks of a pod against a node, so that a search ends at the same point on every machine. */
public final class StepBudget {
    private final long allowed;
    private long spent;

    public StepBudget(long allowed) {
        this.allowed = allowed;
    }

    /** Filters the node and, if the pod fits, places it there. Past the budget the verdict is "not evaluated". */
    public Verdict tryNode(SchedulingCycle cycle, NodeInfo node) {
        if (isSpent()) {
            return exhaustion().orElseThrow();
        }
        spent++;
        Verdict verdict = cycle.filter(node);
        return verdict.fits() ? cycle.place(node) : verdict;
    }

    /** {@link SchedulingCycle#placeReplicas}, at a step for each pod that it places. */
    boolean tryReplicas(SchedulingCycle cycle, List<PodInfo> replicas, String node) {
        boolean placed = replicas.size() <= allowed - spent && cycle.placeReplicas(replicas, node);
        spent += placed ? replicas.size() : 0;
        return placed;
    }

    /** The verdict on what was cut off, once the budget is spent. */
    public Optional<Verdict> exhaustion() {
        return isSpent()
                ? Optional.of(Verdict.notEvaluated("the budget of " + allowed + " steps ran out"))
                : Optional.empty();
    }

    public boolean isSpent() {
        return spent >= allowed;
    }
}
