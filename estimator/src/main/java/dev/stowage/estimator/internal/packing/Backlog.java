package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What is left for new nodes once the existing ones have taken what they can.
 *
 * @param state the cluster with the {@code placed} pods in it
 * @param classes the pods that ask for a new node
 * @param hopeless the pods that no new node is for, whatever its group
 */
public record Backlog(
        FrozenSnapshot state,
        Vector<Assignment> placed,
        List<PodClass> classes,
        Vector<Unplaced> hopeless,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {
    /** Leaves the placed pods in the snapshot. */
    public static Backlog afterExistingNodes(
            ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups, Settings settings) {
        int priorityCutoff = settings.expendablePodsPriorityCutoff();
        List<PodInfo> daemons = groups.flatMap(NodeGroup::templates)
                .flatMap(NodeTemplate::daemons)
                .toJavaList();
        ExistingNodes.Outcome outcome = ExistingNodes.fill(
                snapshot,
                PodClass.of(pods, daemons, snapshot, settings.runner()),
                settings.runner(),
                new StepBudget(settings.stepBudget()));
        List<PodClass> classes = new ArrayList<>();
        List<Unplaced> hopeless = new ArrayList<>();
        List<NotEvaluated> unknown = new ArrayList<>();
        Set<String> warnings = new TreeSet<>();
        for (ExistingNodes.Leftover left : outcome.left()) {
            PodInfo sample = left.pods().sample();
            Verdict doubt = left.doubt().orElse(Verdict.FITS);
            Optional<NodeInfo> ownNode = ownNodeOf(sample, snapshot);
            if (doubt.outcome() == Verdict.Outcome.NOT_EVALUATED || (!doubt.fits() && ownNode.isPresent())) {
                left.pods()
                        .pods()
                        .forEach(pod ->
                                unknown.add(NotEvaluated.of(pod, ownVerdict(pod, doubt, snapshot, settings.runner()))));
            } else if (ownNode.isPresent()) {
                hopeless.add(Refusal.on(ownNode.get(), settings.runner().startCycle(snapshot, sample))
                        .of(left.pods().pods(), Unplaced.Cause.NEVER_FITS));
            } else if (sample.priority() < priorityCutoff) {
                hopeless.add(Refusal.byLimit(
                        left.pods().pods(),
                        "expendable-pods-priority-cutoff is " + priorityCutoff,
                        "its priority is " + sample.priority() + ", so no node is added for it"));
            } else {
                classes.add(left.pods());
                left.doubt()
                        .ifPresent(error -> warnings.add("the scheduler fails on pod " + sample.key()
                                + " at an existing node, which can keep it pending whatever is added: "
                                + String.join("; ", error.reasons())));
            }
        }
        classes.sort(Comparator.comparing(alike -> alike.sample().key()));
        return new Backlog(
                snapshot.freeze(),
                Vector.ofAll(outcome.placed()),
                classes,
                Vector.ofAll(hopeless),
                Vector.ofAll(unknown).sortBy(entry -> entry.pod().key()),
                Vector.ofAll(warnings));
    }

    /** A class's verdict names its first pod's claims. */
    private static Verdict ownVerdict(
            PodInfo pod, Verdict ofClass, ClusterSnapshot snapshot, SchedulerPluginRunner runner) {
        Verdict own = runner.startCycle(snapshot, pod).preFilterVerdict();
        return own.outcome() == ofClass.outcome() ? own : ofClass;
    }

    /** The node that a DaemonSet's pod is for. Why it does not fit there says more than that a new node has another name. */
    private static Optional<NodeInfo> ownNodeOf(PodInfo pod, SnapshotView cluster) {
        NodeSelector required = pod.shape().nodeRules().required();
        if (!pod.isDaemon() || required == null) {
            return Optional.empty();
        }
        return required.terms().stream()
                .flatMap(term -> term.fields().stream())
                .filter(field -> field.operator() == Requirement.Operator.IN)
                .findFirst()
                .flatMap(field -> cluster.getNodeInfo(field.values().get(0)));
    }
}
