package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.estimator.internal.machines.StartingNodes;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** What is left for new nodes once the existing ones, and those on their way, have taken what they can. Immutable. */
public final class Backlog {
    private final Vector<String> upcoming;
    private final Vector<Assignment> placed;
    private final List<PodClass> classes = new ArrayList<>();
    private final List<Unplaced> hopeless = new ArrayList<>();
    private final List<NotEvaluated> unknown = new ArrayList<>();
    private final Set<String> warnings = new TreeSet<>();
    private final List<NodeInfo> curableNodes;
    private final int[] roomOnExisting;

    private Backlog(
            ClusterSnapshot snapshot,
            Collection<PodInfo> pods,
            Seq<NodeGroup> groups,
            Settings settings,
            Vector<String> upcoming) {
        this.upcoming = upcoming;
        SchedulerPluginRunner runner = settings.runner();
        ExistingNodes.Outcome outcome = ExistingNodes.fill(
                snapshot,
                PodClass.of(pods, daemonsOf(groups), snapshot, runner),
                runner,
                new StepBudget(settings.stepBudget()));
        placed = Vector.ofAll(outcome.placed());
        List<ExistingNodes.Leftover> asking = new ArrayList<>();
        for (ExistingNodes.Leftover left : outcome.left()) {
            if (!isSetAside(left, snapshot, settings)) {
                asking.add(left);
            }
        }
        asking.sort(Comparator.comparing(left -> left.pods().sample().key()));
        asking.forEach(left -> classes.add(left.pods()));
        unknown.sort(Comparator.comparing(entry -> entry.pod().key()));
        Set<String> curable = new HashSet<>();
        asking.forEach(left -> curable.addAll(left.curable()));
        curableNodes = curable.isEmpty()
                ? List.of()
                : snapshot.listNodeInfos().stream()
                        .filter(node -> curable.contains(node.name()))
                        .toList();
        roomOnExisting = asking.stream()
                .mapToInt(left -> roomFor(left, snapshot, runner))
                .toArray();
    }

    /** Leaves the placed pods in the snapshot, and the members that are still starting as what they will be. */
    public static Backlog afterExistingNodes(
            ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups, Settings settings) {
        return new Backlog(snapshot, pods, groups, settings, StartingNodes.complete(snapshot, groups, pods, settings));
    }

    /** The backlog of only some of the pods that ask for a node, on the snapshot that this one left. */
    public Backlog of(Collection<PodInfo> some, ClusterSnapshot snapshot, Seq<NodeGroup> groups, Settings settings) {
        return new Backlog(snapshot, some, groups, settings, upcoming);
    }

    private static List<PodInfo> daemonsOf(Seq<NodeGroup> groups) {
        Set<List<PodInfo>> lists = Collections.newSetFromMap(new IdentityHashMap<>());
        List<PodInfo> daemons = new ArrayList<>();
        for (NodeGroup group : groups) {
            for (Offering offering : group.offerings()) {
                if (lists.add(offering.daemons())) {
                    daemons.addAll(offering.daemons());
                }
            }
        }
        return daemons;
    }

    /** Notes the pods that no new node is for, whatever its group. */
    private boolean isSetAside(ExistingNodes.Leftover left, ClusterSnapshot snapshot, Settings settings) {
        List<PodInfo> pods = left.pods().pods();
        PodInfo sample = left.pods().sample();
        Verdict doubt = left.doubt().orElse(Verdict.FITS);
        Optional<NodeInfo> ownNode = ownNodeOf(sample, snapshot);
        if (doubt.outcome() == Verdict.Outcome.NOT_EVALUATED || (!doubt.fits() && ownNode.isPresent())) {
            pods.forEach(pod -> unknown.add(NotEvaluated.of(pod, ownVerdict(pod, doubt, snapshot, settings.runner()))));
        } else if (ownNode.isPresent()) {
            hopeless.add(Refusal.on(ownNode.get(), settings.runner().startCycle(snapshot, sample))
                    .of(pods, Unplaced.Cause.NEVER_FITS));
        } else if (sample.priority() < settings.expendablePodsPriorityCutoff()) {
            hopeless.add(Refusal.byLimit(
                    pods,
                    "expendable-pods-priority-cutoff is " + settings.expendablePodsPriorityCutoff(),
                    "its priority is " + sample.priority() + ", so no node is added for it"));
        } else {
            if (!doubt.fits()) {
                warnings.add("the scheduler fails on pod " + sample.key()
                        + " at an existing node, which can keep it pending whatever is added: "
                        + String.join("; ", doubt.reasons()));
            }
            return false;
        }
        return true;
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

    private static int roomFor(ExistingNodes.Leftover left, ClusterSnapshot snapshot, SchedulerPluginRunner runner) {
        int pods = left.pods().size();
        long[] demand = FreeRoom.neededBy(left.pods().sample(), runner);
        long room = 0;
        for (int i = 0; i < left.curable().size() && room < pods; i++) {
            long[] free = FreeRoom.on(snapshot.nodeInfo(left.curable().get(i)));
            room += IntStream.range(0, free.length)
                    .filter(k -> demand[k] > 0)
                    .mapToLong(k -> free[k] / demand[k])
                    .reduce(pods, Math::min);
        }
        return (int) Math.min(room, pods);
    }

    /** The members that are still starting, and were counted as what they will be. */
    public Vector<String> upcoming() {
        return upcoming;
    }

    public Vector<Assignment> placed() {
        return placed;
    }

    /** The pods that ask for a new node. */
    public List<PodClass> classes() {
        return classes;
    }

    /** An upper bound on the pods of a class that existing nodes take once new nodes have eased a spread or brought a partner. */
    public int roomOnExisting(int podClass) {
        return roomOnExisting[podClass];
    }

    /** The existing nodes that have such room for some class. */
    public List<NodeInfo> curableNodes() {
        return curableNodes;
    }

    /** The pods that no new node is for, whatever its group. */
    public Vector<Unplaced> hopeless() {
        return Vector.ofAll(hopeless);
    }

    public Vector<NotEvaluated> notEvaluated() {
        return Vector.ofAll(unknown);
    }

    public Vector<String> warnings() {
        Vector<String> all = Vector.ofAll(warnings);
        return upcoming.isEmpty()
                ? all
                : all.append("still starting, and so counted as a new node of the same group: "
                        + Phrases.some(upcoming.toJavaStream()));
    }
}
