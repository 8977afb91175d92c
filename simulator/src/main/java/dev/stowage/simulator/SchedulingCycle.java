package dev.stowage.simulator;

import dev.stowage.simulator.PreFilters.Step;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.Reservation;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.stream.Stream;

/**
 * One attempt to schedule one pod: PreFilter has run, and any number of nodes can be filtered. It is valid until the
 * snapshot changes.
 */
public final class SchedulingCycle {
    private static final String NOMINATED = "room is held for nominated pods: ";

    private final ClusterSnapshot snapshot;
    private final PodInfo pod;
    private final PreFilters preFilters;

    /** Runs PreFilter, unless the pod was stopped before it. */
    SchedulingCycle(List<FilterPlugin> plugins, ClusterSnapshot snapshot, PodInfo pod, Verdict admission) {
        this(
                snapshot,
                pod,
                admission.fits() ? PreFilters.run(plugins, pod, snapshot) : PreFilters.stoppedBy(admission));
    }

    private SchedulingCycle(ClusterSnapshot snapshot, PodInfo pod, PreFilters preFilters) {
        this.snapshot = snapshot;
        this.pod = pod;
        this.preFilters = preFilters;
    }

    /**
     * Starts the cycle of another pod that every filter judges like this one, such as a replica, and repeats only the
     * PreFilters whose result can differ.
     * The snapshot may have changed, but only by pods and nodes that came or went.
     */
    public SchedulingCycle nextInClass(PodInfo other) {
        return new SchedulingCycle(snapshot, other, preFilters.again(other, snapshot));
    }

    public PodInfo pod() {
        return pod;
    }

    /** What PreFilter said. Unless it fits, this is the verdict on every node. */
    public Verdict preFilterVerdict() {
        return preFilters.verdict();
    }

    /** The verdict of the first plugin that objects to the node. The pod must pass both with and without the pods nominated to it. */
    public Verdict filter(NodeInfo node) {
        if (!preFilters.verdict().fits()) {
            return preFilters.verdict();
        }
        List<PodInfo> ahead = nominatedAhead(node);
        if (ahead.isEmpty()) {
            return runFilters(node);
        }
        Verdict alone = runFilters(node);
        Verdict crowded = snapshot.tryOut(() -> {
            ahead.forEach(other -> snapshot.forceAddPod(other, node.name()));
            SchedulingCycle again = new SchedulingCycle(filtering(), snapshot, pod, Verdict.FITS);
            return again.preFilterVerdict().fits()
                    ? again.runFilters(snapshot.nodeInfo(node.name()))
                    : again.preFilterVerdict();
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

    /** A plugin that skipped the pod in PreFilter is not asked again for the sake of nominated pods. */
    private List<FilterPlugin> filtering() {
        return Stream.of(preFilters.steps())
                .filter(step -> step.filter() != null)
                .map(Step::source)
                .toList();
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
        for (Step step : preFilters.steps()) {
            if (step.onlyNodes() != null && !step.onlyNodes().contains(node.name())) {
                return Verdict.rejected("node(s) didn't satisfy plugin(s) [" + step.plugin() + "]")
                        .lasting()
                        .unresolvable()
                        .by(step.plugin());
            }
        }
        for (Step step : preFilters.steps()) {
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
        if (!verdict.details().isEmpty() || !preFilters.verdict().fits() || nodes.isEmpty()) {
            return verdict.details();
        }
        return Stream.of(preFilters.steps())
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

    /**
     * After {@link #place}, and before any other change, puts more pods on the same node at once. Every filter must judge
     * them like this cycle's pod, and there must be at least one. It places all of them or none, and says which. None
     * proves nothing: only a cycle for each pod can judge a spread, for instance, or a claim.
     */
    public boolean placeReplicas(List<PodInfo> replicas, String nodeName) {
        // These filters' rejections last, so if the last pod passes beside the others, each of those passed before it.
        return preFilters.holdForARun()
                && snapshot.objects().nominatedTo(nodeName).isEmpty()
                && snapshot.addPodsIf(
                        replicas, nodeName, node -> runFilters(node).fits());
    }

    Verdict reserve(NodeInfo node) {
        ClusterObjects objects = snapshot.objects();
        for (Step step : preFilters.steps()) {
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
