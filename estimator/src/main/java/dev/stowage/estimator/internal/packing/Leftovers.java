package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;

/** Collects the pods that a packing leaves out, keeping "does not fit" apart from "not evaluated". */
public final class Leftovers {
    private final List<Unplaced> unplaced = new ArrayList<>();
    private final List<NotEvaluated> notEvaluated = new ArrayList<>();

    public void add(Unplaced pods) {
        unplaced.add(pods);
    }

    public void add(List<PodInfo> pods, Refusal refusal, Unplaced.Cause cause) {
        if (refusal.verdict().outcome() == Verdict.Outcome.REJECTED) {
            unplaced.add(refusal.of(pods, cause));
        } else {
            pods.forEach(pod -> notEvaluated.add(NotEvaluated.of(pod, refusal.verdict())));
        }
    }

    public Vector<Unplaced> unplaced() {
        return Unplaced.merged(unplaced);
    }

    public Vector<NotEvaluated> notEvaluated() {
        return Vector.ofAll(notEvaluated).sortBy(entry -> entry.pod().key());
    }
}
