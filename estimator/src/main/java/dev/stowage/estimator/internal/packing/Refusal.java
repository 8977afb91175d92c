package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A verdict against a pod, with the details that could be had only while the snapshot was in that state. */
public record Refusal(Verdict verdict, List<String> details) {
    /** Filters the node without placing the pod. The verdict may be that it fits. */
    public static Refusal on(NodeInfo node, SchedulingCycle cycle) {
        return explaining(cycle.filter(node), node, cycle);
    }

    static Refusal explaining(Verdict verdict, NodeInfo node, SchedulingCycle cycle) {
        return new Refusal(
                verdict,
                verdict.outcome() == Verdict.Outcome.REJECTED ? cycle.details(verdict, List.of(node)) : List.of());
    }

    /** Of the refusals in a group's zones, the most telling: a doubt, or else the one that came latest among the plugins. */
    public static Refusal mostTelling(List<Refusal> refusals, List<FilterPlugin> plugins) {
        List<String> order = plugins.stream().map(Plugin::name).toList();
        return refusals.stream()
                .max(Comparator.<Refusal, Verdict.Outcome>comparing(refusal -> refusal.verdict.outcome())
                        .thenComparingInt(refusal -> order.indexOf(refusal.verdict.plugin())))
                .orElseThrow();
    }

    public static Unplaced byLimit(List<PodInfo> pods, String limit, String detail) {
        return new Unplaced(
                Vector.ofAll(pods),
                Unplaced.Cause.LIMIT_REACHED,
                Optional.empty(),
                Vector.of(limit),
                Vector.of(detail));
    }

    public Unplaced of(List<PodInfo> pods, Unplaced.Cause cause) {
        return new Unplaced(
                Vector.ofAll(pods),
                cause,
                Optional.of(verdict.plugin()),
                Vector.ofAll(verdict.reasons()),
                Vector.ofAll(details));
    }
}
