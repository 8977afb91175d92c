package dev.stowage.controller.autoscaler;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.queue.QueuedPod;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Buys the nodes of a plan. It plans only when the queue has woken a pod or the groups have changed, and leaves out the pods
 * that found no place before, until the queue wakes them.
 */
final class Growing {
    private static final Logger LOG = LoggerFactory.getLogger(Growing.class);
    private static final int EVENTS_PER_PLAN = 50;

    private final SchedulingQueue queue;
    private final Policy policy;
    private final Actions actions;
    private final Metrics metrics;

    /** The pods that the last plan placed. They keep their room in each plan until they are bound. */
    private Set<ObjectKey> placed = Set.of();

    private final Map<ObjectKey, String> lastReasons = new HashMap<>();
    private Vector<String> starting = Vector.empty();
    private String lastReport = "";

    /** What the last plan could choose from, unless it did not run to its end. */
    private @Nullable Object lastOffer;

    Growing(SchedulingQueue queue, Policy policy, Actions actions, Metrics metrics) {
        this.queue = queue;
        this.policy = policy;
        this.actions = actions;
        this.metrics = metrics;
    }

    /** The members that pods are waiting for. */
    Vector<String> startingNodes() {
        return starting;
    }

    /** Takes the woken pods first and the view after, so that no change falls between the two. Returns that view. */
    Fleet run(Supplier<Fleet> look) {
        List<QueuedPod> woken = Stream.generate(queue::poll)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
        Map<ObjectKey, Set<String>> rejectedBy = new HashMap<>();
        Object offerBefore = lastOffer;
        lastOffer = null;
        try {
            Fleet fleet = look.get();
            Set<String> backedOff = actions.backedOffGroups();
            Object offer = List.of(
                    backedOff,
                    fleet.groups()
                            .all()
                            .flatMap(NodeGroup::templates)
                            .map(template -> List.of(template.spec(), template.slices(), template.daemons())));
            Set<ObjectKey> wanted =
                    woken.stream().map(attempt -> attempt.pod().key()).collect(Collectors.toSet());
            boolean changed = !offer.equals(offerBefore);
            List<PodInfo> pods = fleet.cluster().pendingPods().stream()
                    .filter(pod -> changed || wanted.contains(pod.key()) || placed.contains(pod.key()))
                    .toList();
            if (changed || !woken.isEmpty() || pods.size() != placed.size()) {
                rejectedBy.putAll(plan(fleet, pods, backedOff));
            }
            metrics.pendingPods.set(fleet.cluster().pendingPods().size());
            metrics.unplacedPods.set(fleet.cluster().pendingPods().size() - placed.size());
            fleet.groups()
                    .all()
                    .forEach(group ->
                            metrics.backedOff.labelValues(group.name()).set(backedOff.contains(group.name()) ? 1 : 0));
            lastOffer = offer;
            return fleet;
        } finally {
            woken.forEach(attempt ->
                    queue.park(attempt, rejectedBy.getOrDefault(attempt.pod().key(), Set.of())));
        }
    }

    /** Returns, for the pods that no group can take, the plugins that stand in their way. */
    private Map<ObjectKey, Set<String>> plan(Fleet fleet, List<PodInfo> pods, Set<String> backedOff) {
        ClusterSnapshot snapshot =
                pods.isEmpty() ? new ClusterSnapshot() : fleet.withMachinesOnTheirWay(policy.runner());
        Plan plan = policy.planner()
                .withLimiter((group, nodes) -> Optional.of(
                                new Limiter.Room(0, "group " + group.name() + " is backed off after a failure"))
                        .filter(unused -> backedOff.contains(group.name())))
                .plan(snapshot, pods, fleet.groups().all());
        metrics.plans.inc();
        placed = plan.placements()
                .toJavaStream()
                .map(placement -> placement.pod().key())
                .collect(Collectors.toSet());
        starting = plan.upcomingNodes();
        report(plan, fleet.groups());
        Vector<Notice> notices = plan.scaleUps()
                .flatMap(this::buy)
                .appendAll(plan.unplaced().flatMap(Notice::of))
                .appendAll(plan.notEvaluated().map(Notice::of));
        lastReasons
                .keySet()
                .retainAll(
                        fleet.cluster().pendingPods().stream().map(PodInfo::key).collect(Collectors.toSet()));
        notices.filter(notice -> !notice.reason().equals(lastReasons.get(notice.pod())))
                .take(EVENTS_PER_PLAN)
                .forEach(notice -> {
                    lastReasons.put(notice.pod(), notice.reason());
                    actions.tell(notice.pod(), notice.reason(), notice.message());
                });
        return obstacles(
                plan.unplaced()
                        .filter(entry -> entry.cause() == Unplaced.Cause.NEVER_FITS)
                        .flatMap(Unplaced::pods),
                snapshot,
                fleet.groups());
    }

    private List<Notice> buy(ScaleUp scaleUp) {
        List<Notice> notices = new ArrayList<>();
        for (NewNode node : scaleUp.newNodes()) {
            if (actions.create(scaleUp.group(), scaleUp.templateOf(node))) {
                node.pods().forEach(pod -> notices.add(Notice.of(pod, scaleUp)));
            }
        }
        return notices;
    }

    /** Each group may refuse a pod by another plugin, and an event of any of them may make it worth a node. */
    private Map<ObjectKey, Set<String>> obstacles(Vector<PodInfo> pods, ClusterSnapshot snapshot, NodeGroups groups) {
        Map<ObjectKey, Set<String>> plugins = new HashMap<>();
        for (NodeTemplate template :
                pods.isEmpty() ? Vector.<NodeTemplate>empty() : groups.all().flatMap(NodeGroup::templates)) {
            snapshot.tryOut(() -> {
                NodeInfo node = template.addTo(snapshot, policy.runner(), "<trial>");
                for (PodInfo pod : pods) {
                    Verdict verdict = policy.runner().startCycle(snapshot, pod).filter(node);
                    if (!verdict.fits()) {
                        plugins.computeIfAbsent(pod.key(), unused -> new HashSet<>())
                                .add(verdict.plugin());
                    }
                }
                return node;
            });
        }
        return plugins;
    }

    private void report(Plan plan, NodeGroups groups) {
        groups.all()
                .forEach(group -> metrics.plannedNodes
                        .labelValues(group.name())
                        .set(plan.scaleUps()
                                .filter(step -> step.group().equals(group))
                                .map(ScaleUp::nodes)
                                .getOrElse(0)));
        String report = plan.scaleUps()
                .map(step -> Phrases.count(step.nodes(), "node") + " to "
                        + step.group().name())
                .mkString(", ");
        if (!report.isEmpty() && (actions.areAllowed() || !report.equals(lastReport))) {
            LOG.info("{} {}", actions.areAllowed() ? "adding" : "would add", report);
        }
        lastReport = report;
    }
}
