package dev.stowage.controller.autoscaler;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision.Purchase;
import dev.stowage.estimator.internal.autoscaler.ScalingView;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells of each decision in the log, the metrics and Events. What was said at the last look is not repeated. */
final class Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
    private static final int EVENTS_PER_PLAN = 50;

    /** An Event for a pending pod, under one of the Cluster Autoscaler's reasons. */
    private record Notice(PodInfo pod, String reason, String message) {
        static Notice refusal(PodInfo pod, String message) {
            return new Notice(pod, "NotTriggerScaleUp", message);
        }
    }

    private final Actions actions;
    private final Metrics metrics;
    private final Map<ObjectKey, String> lastReasons = new HashMap<>();
    private Map<String, Integer> lastPurchases = Map.of();
    private Set<String> lastGroups = Set.of();
    private Set<String> lastUnneeded = Set.of();

    Reporter(Actions actions) {
        this.actions = actions;
        metrics = actions.metrics();
    }

    void report(ScalingView view, ScalingDecision decision, Set<String> backedOff) {
        Map<String, Integer> purchases = countByGroup(decision.up().purchases());
        if (decision.up().plan().isPresent()) {
            metrics.plans.inc();
        }
        metrics.pendingPods.set(view.cluster().pendingPods().size());
        metrics.unplacedPods.set(decision.up().unplacedPods());
        metrics.unneededNodes.set(decision.down().unneeded().size());
        Set<String> groups = view.groups().all().map(NodeGroup::name).toJavaSet();
        lastGroups.stream().filter(group -> !groups.contains(group)).forEach(gone -> {
            metrics.plannedNodes.remove(gone);
            metrics.backedOff.remove(gone);
        });
        if (!groups.equals(lastGroups)) {
            LOG.info("the groups are now: {}", String.join(", ", new TreeSet<>(groups)));
        }
        lastGroups = groups;
        for (NodeGroup group : view.groups().all()) {
            metrics.plannedNodes.labelValues(group.name()).set(purchases.getOrDefault(group.name(), 0));
            metrics.backedOff.labelValues(group.name()).set(backedOff.contains(group.name()) ? 1 : 0);
        }
        if (actions.areAllowed() || !purchases.equals(lastPurchases)) {
            purchases.forEach((group, nodes) -> LOG.info(
                    "{} {} to {}", actions.areAllowed() ? "adding" : "would add", Phrases.count(nodes, "node"), group));
        }
        decision.down().unneeded().reject(lastUnneeded::contains).forEach(node -> LOG.info("{} is unneeded", node));
        decision.down()
                .removals()
                .filter(removal -> removal.unneededFor().isPresent())
                .forEach(removal -> LOG.info(
                        actions.areAllowed() ? "draining {}" : "would remove {}",
                        removal.drain().name()));
        lastPurchases = purchases;
        lastUnneeded = decision.down().unneeded().toJavaSet();
    }

    private static Map<String, Integer> countByGroup(Vector<Purchase> purchases) {
        Map<String, Integer> counts = new TreeMap<>();
        purchases.forEach(purchase -> counts.merge(purchase.offering().group().name(), 1, Integer::sum));
        return counts;
    }

    void reportFailure(String group, String cause) {
        LOG.warn("backing off from group {}: {}", group, cause);
        metrics.failures.labelValues(group).inc();
    }

    /** Tells pods that a node was ordered for them, or why none was. */
    void tellPods(Vector<Purchase> made, Plan plan, Cluster cluster) {
        Map<String, Integer> counts = countByGroup(made);
        Vector<Notice> notices = made.flatMap(purchase -> {
                    String group = purchase.offering().group().name();
                    String message =
                            "adding " + Phrases.count(counts.getOrDefault(group, 0), "node") + " to group " + group;
                    return purchase.pods().map(pod -> new Notice(pod, "TriggeredScaleUp", message));
                })
                .appendAll(plan.unplaced().flatMap(Reporter::noticesOf))
                .appendAll(plan.notEvaluated()
                        .map(entry -> Notice.refusal(entry.pod(), "not evaluated: " + entry.reason())));
        lastReasons
                .keySet()
                .retainAll(cluster.pendingPods().stream().map(PodInfo::key).collect(Collectors.toSet()));
        notices.filter(notice -> !notice.reason.equals(lastReasons.get(notice.pod.key())))
                .take(EVENTS_PER_PLAN)
                .forEach(notice -> {
                    lastReasons.put(notice.pod.key(), notice.reason);
                    actions.tell(notice.pod.key(), notice.reason, notice.message);
                });
    }

    /** A DaemonSet's pod is for one node, and never asks for another. */
    private static Vector<Notice> noticesOf(Unplaced entry) {
        String message = "no node is added: "
                + entry.reasons().appendAll(entry.details()).mkString("; ");
        return entry.pods().reject(PodInfo::isDaemon).map(pod -> Notice.refusal(pod, message));
    }
}
