package dev.stowage.simulator.internal.plugins.tainttoleration;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.Scores;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.model.Toleration;
import java.util.List;

/** TaintToleration's score: the fewer PreferNoSchedule taints that the pod does not tolerate, the better. */
public record TaintScore() implements ScorePlugin {
    @Override
    public String name() {
        return "TaintToleration";
    }

    @Override
    public void score(Request request, long[] scores) {
        List<Toleration> tolerations = request.pod().shape().nodeRules().tolerations();
        int count = request.nodes().size();
        for (int i = 0; i < count; i++) {
            List<Taint> taints = request.nodes().get(i).spec().taints();
            for (int j = 0; j < taints.size(); j++) {
                Taint taint = taints.get(j);
                if (taint.effect().equals(Taint.PREFER_NO_SCHEDULE) && !taint.isToleratedBy(tolerations)) {
                    scores[i]++;
                }
            }
        }
        Scores.scaleToHighest(scores, count);
        for (int i = 0; i < count; i++) {
            scores[i] = MAX_SCORE - scores[i];
        }
    }
}
