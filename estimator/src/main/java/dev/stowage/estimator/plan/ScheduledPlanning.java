package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.machines.StartingNodes;
import dev.stowage.estimator.internal.waves.Trial;
import dev.stowage.estimator.internal.waves.WavePlan;
import dev.stowage.estimator.internal.waves.WaveSearch;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Map;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** A plan that promises only what kube-scheduler's own choices bind. It has {@link Planning} pack whatever they strand. */
final class ScheduledPlanning {
    private static final String CHECKING = "Playing the scheduler";

    private final SchedulerRun scheduler;
    private final Vector<NodeGroup> groups;
    private final Settings settings;
    private final FrozenSnapshot start;
    private final Plan packed;

    /** The pods that no new node can take, so that a trial which strands only these needs no packing. */
    private final Set<ObjectKey> hopeless = new HashSet<>();

    private ScheduledPlanning(
            SchedulerRun scheduler, Vector<NodeGroup> groups, Settings settings, FrozenSnapshot start, Plan packed) {
        this.scheduler = scheduler;
        this.groups = groups;
        this.settings = settings;
        this.start = start;
        this.packed = packed;
        noteHopeless(packed);
    }

    /** The groups are sorted by name. The snapshot is left as it was found. */
    static Plan plan(
            SchedulerRun scheduler,
            ClusterSnapshot snapshot,
            Collection<PodInfo> pods,
            Vector<NodeGroup> groups,
            Settings settings) {

        FrozenSnapshot start = snapshot.tryOut(() -> {
            StartingNodes.complete(snapshot, groups, pods, settings);
            return snapshot.freeze();
        });
        Plan packed = Planning.packed(snapshot, pods, groups, settings);
        ScheduledPlanning planning = new ScheduledPlanning(scheduler, groups, settings, start, packed);
        return settings.isAllOrNothing()
                ? planning.planWholeWorkloads(Vector.ofAll(pods))
                : planning.planWithout(Vector.ofAll(pods), Vector.empty());
    }

    /** Holds back what the packing has no node for, and then each workload that the scheduler binds only in part. */
    private Plan planWholeWorkloads(Vector<PodInfo> pods) {
        Vector<Unplaced> withdrawn = packed.unplaced().filter(entry -> entry.cause() != Unplaced.Cause.NEVER_FITS);
        while (true) {
            Set<ObjectKey> held =
                    withdrawn.flatMap(Unplaced::pods).map(PodInfo::key).toJavaSet();
            Plan plan = planWithout(pods.reject(pod -> held.contains(pod.key())), withdrawn);
            Optional<Unplaced> partial = WholeWorkloads.firstPartial(plan.growth())
                    .filter(entry -> entry.pods().forAll(pods::contains));
            if (partial.isEmpty()) {
                return plan;
            }
            withdrawn = withdrawn.append(partial.get());
        }
    }

    /** Plays the pods, and lists the withdrawn ones as unplaced too. */
    private Plan planWithout(Vector<PodInfo> pods, Vector<Unplaced> withdrawn) {
        settings.progress().report(CHECKING, 0, 0);
        WavePlan found =
                WaveSearch.run(scheduler, settings.runner(), start, pods.toJavaList(), packed.nodes(), this::nodesFor);
        Trial shown = found.shown();
        Vector<Assignment> placements = shown.bound().map(bound -> new Assignment(bound.pod(), bound.node()));
        Vector<SchedulerRun.Stranded> stranded = Vector.ofAll(shown.stranded());
        Plan rest = pack(shown, stranded.reject(ScheduledPlanning::hasFailed));
        Set<ObjectKey> packable =
                rest.placements().map(placement -> placement.pod().key()).toJavaSet();
        Growth growth = new Growth(
                newNodes(found, placements),
                placements,
                Unplaced.merged(rest.unplaced()
                        .appendAll(withdrawn)
                        .appendAll(stranded.filter(
                                        left -> packable.contains(left.pod().key()))
                                .map(ScheduledPlanning::refused))),
                rest.notEvaluated()
                        .appendAll(stranded.filter(ScheduledPlanning::hasFailed)
                                .map(left -> NotEvaluated.of(
                                        left.pod(), left.placement().verdict())))
                        .sortBy(entry -> entry.pod().key()),
                lowerBound(found, placements));
        Vector<Preemption> preemptions = shown.bound()
                .filter(bound -> !bound.victims().isEmpty())
                .map(bound -> new Preemption(bound.pod(), bound.node(), Vector.ofAll(bound.victims())));
        // The first packing knows of no victims, so it is no fair measure for a plan that replaces some.
        Vector<NewNode> packing = preemptions.isEmpty() ? packed.packedNodes() : found.firstPacking();
        return packed.replacedBy(
                growth,
                new Plan.Checked(preemptions, packing),
                packed.warnings()
                        .removeAll(Planning.warnings(packed.growth(), groups, settings))
                        .appendAll(Planning.warnings(growth, groups, settings)));
    }

    /** The packing's bound is for the pods on its new nodes, so it holds only if those are on new nodes here too. */
    private Optional<BigDecimal> lowerBound(WavePlan found, Vector<Assignment> placements) {
        if (packed.costLowerBound().isEmpty()) {
            return Optional.empty();
        }
        Set<String> added =
                found.waves().flatMap(wave -> wave.map(WavePlan.Arrival::name)).toJavaSet();
        Set<PodInfo> onNewNodes = placements
                .filter(placement -> added.contains(placement.node()))
                .map(Assignment::pod)
                .toJavaSet();
        return packed.packedNodes().flatMap(NewNode::pods).forAll(onNewNodes::contains)
                ? packed.costLowerBound()
                : Optional.empty();
    }

    private WaveSearch.Packing nodesFor(Trial trial) {
        settings.progress()
                .report(
                        CHECKING,
                        trial.bound().size(),
                        trial.bound().size() + trial.stranded().size());
        Vector<SchedulerRun.Stranded> asking = Vector.ofAll(trial.stranded())
                .reject(left -> hasFailed(left) || hopeless.contains(left.pod().key()));
        boolean asAtFirst = trial.cluster().nodes().size() == start.nodes().size()
                && trial.bound().isEmpty()
                && asking.size() >= packed.placements().size()
                && asking.size() == trial.stranded().size()
                && !settings.isAllOrNothing();
        Plan plan = asAtFirst ? packed : pack(trial, asking);
        noteHopeless(plan);
        return new WaveSearch.Packing(
                plan.scaleUps().flatMap(ScaleUp::newNodes),
                trial.pending().size() - plan.placements().size());
    }

    private Plan pack(Trial trial, Vector<SchedulerRun.Stranded> pods) {
        return pods.isEmpty()
                ? Plan.EMPTY
                : Planning.packed(
                        trial.cluster().open(),
                        pods.map(SchedulerRun.Stranded::pod).toJavaList(),
                        groups,
                        settings);
    }

    private void noteHopeless(Plan plan) {
        plan.unplaced()
                .filter(entry -> entry.cause() == Unplaced.Cause.NEVER_FITS)
                .flatMap(Unplaced::pods)
                .forEach(pod -> hopeless.add(pod.key()));
    }

    /** A plugin's error on one node ends the scheduler's attempt, whatever other nodes there are. */
    private static boolean hasFailed(SchedulerRun.Stranded left) {
        return left.placement().verdict().outcome() == Verdict.Outcome.ERROR;
    }

    private static Unplaced refused(SchedulerRun.Stranded left) {
        Verdict verdict = left.placement().verdict();
        return new Unplaced(
                Vector.of(left.pod()),
                Unplaced.Cause.CONSTRAINTS,
                Optional.of(verdict.plugin()).filter(name -> !name.isEmpty()),
                Vector.ofAll(verdict.reasons()),
                Vector.of("a packing has room for it, but the scheduler's own choices leave none"));
    }

    private static Vector<NewNode> newNodes(WavePlan found, Vector<Assignment> placements) {
        ClusterSnapshot end = found.shown().cluster().open();
        Map<String, Vector<Assignment>> byNode = placements.groupBy(Assignment::node);
        return found.waves()
                .zipWithIndex()
                .flatMap(wave -> wave._1.map(node -> new NewNode(
                        end.nodeInfo(node.name()),
                        node.offering(),
                        byNode.getOrElse(node.name(), Vector.empty()).map(Assignment::pod),
                        DeviceCount.on(end.nodeInfo(node.name()), end.objects().dra()),
                        wave._2 + 1)));
    }
}
