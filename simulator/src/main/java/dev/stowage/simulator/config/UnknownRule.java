package dev.stowage.simulator.config;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.function.Predicate;

/**
 * Stands for a rule of a configuration that can refuse pods and that Stowage cannot follow. The pods that it concerns are not evaluated.
 *
 * @param rule such as {@code the plugin Coscheduling}
 */
record UnknownRule(String rule, Predicate<PodInfo> concerns) implements FilterPlugin {
    @Override
    public String name() {
        return "UnknownRule";
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return concerns.test(pod)
                ? Verdict.notEvaluated(
                        "is subject to " + rule
                                + ", which Stowage cannot follow; to go on without it, remove it from the scheduler configuration")
                : PreFilterResult.SKIP;
    }

    @Override
    public Object signature(PodInfo pod, SnapshotView cluster) {
        return concerns.test(pod);
    }
}
