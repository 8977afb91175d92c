package dev.stowage.simulator;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Reservation;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Phrases;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to schedule one pod: PreFilter has run, and any number of nodes can be filtered. It is valid until the
 * snapshot changes.
 */
public final class SchedulingCycle {
    private static final String NOMINATED = "room is held for nominated pods: ";

    /**
     * What PreFilter gave for one plugin.
     *
     * @param filter null if the plugin has nothing to check on a node
     * @param classWide whether this also holds for the other pods of the class
     */
    private record Step(
            FilterPlugin source,
            @Nullable NodeFilter filter,
            @Nullable Set<String> onlyNodes,
            boolean classWide) {
        String plugin() {
            return source.name();
        }
    }

    private final List<FilterPlugin> plugins;
    private final ClusterSnapshot snapshot;
    private final PodInfo pod;
    private final Verdict admission;
    private final Step[] steps;
    private Verdict preFilter;

    /** Runs PreFilter, unless the pod was stopped before it. */
    SchedulingCycle(List<FilterPlugin> plugins, ClusterSnapshot snapshot, PodInfo pod, Verdict admission) {
        this.plugins = plugins;
        this.snapshot = snapshot;
        this.pod = pod;
        this.admission = admission;
        preFilter = admission;
        List<Step> needed = new ArrayList<>(8);
        for (int i = 0; admission.fits() && i < plugins.size(); i++) {
            Step step = note(plugins.get(i), plugins.get(i).preFilter(pod, snapshot));
            if (step.filter() != null || !step.classWide()) {
                needed.add(step);
            }
        }
        steps = needed.toArray(new Step[0]);
    }

    private SchedulingCycle(SchedulingCycle earlier, PodInfo pod) {
        this.pod = pod;
        plugins = earlier.plugins;
        snapshot = earlier.snapshot;
        admission = earlier.admission;
        preFilter = admission;
        Step[] renewed = earlier.steps;
        for (int i = 0; i < renewed.length; i++) {
            Step step = renewed[i];
            if (!step.classWide()) {
                PreFilterResult result = step.source().preFilter(pod, snapshot);
                // Most pods are skipped again, and then the cycles can share their steps.
                if (step.filter() != null || !PreFilterResult.SKIP.equals(result)) {
                    renewed = renewed == earlier.steps ? renewed.clone() : renewed;
                    renewed[i] = note(step.source(), result);
                }
            }
        }
        steps = renewed;
    }

    /**
     * Starts the cycle of another pod of the same {@link PodClass}, and repeats only the PreFilters whose result can differ.
     * The snapshot may have changed, but only by pods and nodes that came or went.
     */
    public SchedulingCycle nextInClass(PodInfo other) {
        return new SchedulingCycle(this, other);
    }

    private Step note(FilterPlugin plugin, PreFilterResult result) {
        if (result instanceof Verdict verdict) {
            // The first objection stands, except that a pod which cannot be evaluated never counts as rejected.
            if (!verdict.fits() && (preFilter.fits() || (isUnknown(verdict) && !isUnknown(preFilter)))) {
                preFilter = verdict.by(plugin.name());
            }
            return new Step(plugin, null, null, verdict.equals(ClassWideFilter.SKIP_CLASS));
        }
        NodeFilter filter = (NodeFilter) result;
        return new Step(plugin, filter, filter.onlyNodes().orElse(null), filter instanceof ClassWideFilter);
    }

    private static boolean isUnknown(Verdict verdict) {
        return verdict.outcome() == Verdict.Outcome.NOT_EVALUATED;
    }

    public PodInfo pod() {
        return pod;
    }

    /** What PreFilter said. Unless it fits, this is the verdict on every node. */
    public Verdict preFilterVerdict() {
        return preFilter;
    }

    /** The verdict of the first plugin that objects to the node. The pod must pass both with and without the pods nominated to it. */
    public Verdict filter(NodeInfo node) {
        if (!preFilter.fits()) {
            return preFilter;
        }
        List<PodInfo> ahead = nominatedAhead(node);
        if (ahead.isEmpty()) {
            return runFilters(node);
        }
        Verdict alone = runFilters(node);
        Verdict crowded = snapshot.tryOut(() -> {
            ahead.forEach(other -> snapshot.forceAddPod(other, node.name()));
            SchedulingCycle again = new SchedulingCycle(plugins, snapshot, pod, Verdict.FITS);
            return again.preFilter.fits() ? again.runFilters(snapshot.nodeInfo(node.name())) : again.preFilter;
        });
        if (crowded.fits()
                || (crowded.plugin().equals(alone.plugin()) && crowded.reasons().equals(alone.reasons()))) {
            return alone;
        }
        // A nominated pod may yet go elsewhere, so this rejection promises nothing about the future.
        Verdict held = crowded.outcome() == Verdict.Outcome.REJECTED
                ? Verdict.rejected(crowded::reasons).by(crowded.plugin())
                : crowded;
        return held.withDetails(NOMINATED + Phrases.some(ahead.stream()));
    }

    private List<PodInfo> nominatedAhead(NodeInfo node) {
        if (snapshot.objects().nominations().isEmpty()) {
            return List.of();
        }
        return snapshot.objects()
                .nominatedTo(node.name())
                .filter(other ->
                        other.priority() >= pod.priority() && !other.key().equals(pod.key()))
                .toJavaList();
    }

    private Verdict runFilters(NodeInfo node) {
        for (Step step : steps) {
            if (step.onlyNodes() != null && !step.onlyNodes().contains(node.name())) {
                return Verdict.rejected("node(s) didn't satisfy plugin(s) [" + step.plugin() + "]")
                        .lasting()
                        .unresolvable()
                        .by(step.plugin());
            }
        }
        for (Step step : steps) {
            Verdict verdict =
                    step.filter() == null ? Verdict.FITS : step.filter().filter(node);
            if (!verdict.fits()) {
                return verdict.by(step.plugin());
            }
        }
        return Verdict.FITS;
    }

    /** The figures and objects behind a verdict that this cycle gave for each of the nodes. */
    public List<String> details(Verdict verdict, List<NodeInfo> nodes) {
        if (!verdict.details().isEmpty() || !preFilter.fits() || nodes.isEmpty()) {
            return verdict.details();
        }
        return Stream.of(steps)
                .filter(step -> step.plugin().equals(verdict.plugin()))
                .flatMap(step -> step.filter() == null ? Stream.empty() : step.filter().details(nodes).stream())
                .toList();
    }

    /**
     * Reserves a node that has passed {@link #filter}, and puts the pod on it. If a plugin refuses, nothing changes.
     * Otherwise the cycle is over.
     */
    public Verdict place(NodeInfo node) {
        Verdict verdict = reserve(node);
        if (verdict.fits()) {
            snapshot.forceAddPod(pod, node.name());
        }
        return verdict;
    }

    Verdict reserve(NodeInfo node) {
        ClusterObjects objects = snapshot.objects();
        for (Step step : steps) {
            if (step.filter() == null || step.classWide()) {
                continue;
            }
            Reservation reservation = step.filter().reserve(node);
            if (!reservation.verdict().fits()) {
                return reservation.verdict().by(step.plugin());
            }
            objects = reservation.applyTo(objects);
        }
        ClusterObjects reserved = objects;
        snapshot.update(unused -> reserved);
        return Verdict.FITS;
    }
}
