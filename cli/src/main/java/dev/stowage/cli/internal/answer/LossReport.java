package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Block;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.changes.WorkloadName;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Map;
import io.vavr.collection.Seq;
import java.util.Optional;
import java.util.Set;

/** What {@code --lose-nodes} did before the question was asked, and how many of each workload's pods the answer places again. */
final class LossReport {
    private final NodeLoss loss;
    private final Optional<Map<WorkloadName, Integer>> placed;
    private final Map<WorkloadName, Integer> recreated;

    LossReport(NodeLoss loss, Answer answer) {
        this.loss = loss;
        Set<ObjectKey> again = loss.recreated().map(PodInfo::key).toJavaSet();
        placed = answer.placedPods()
                .map(pods -> counts(pods.filter(pod ->
                        again.contains(pod.key()) || !pod.workload().kind().equals("StatefulSet"))));
        recreated = counts(loss.recreated());
    }

    private static Map<WorkloadName, Integer> counts(Seq<PodInfo> pods) {
        return pods.groupBy(WorkloadName::of).mapValues(Seq::size);
    }

    /** Any pod of the workload that is placed makes up for one that was lost, except in a StatefulSet, whose pods differ. */
    private Optional<Integer> placedAgain(WorkloadName workload) {
        return placed.map(counts -> Math.min(counts.getOrElse(workload, 0), recreated.getOrElse(workload, 0)));
    }

    Tree fields() {
        return new Tree()
                .put("lostNodes", loss.nodes())
                .put("unreachableNodes", loss.unreachable())
                .put("lostPods", loss.lost())
                .put("recreatedPods", loss.recreated())
                .put("stuckPods", loss.stuck())
                .put("affectedWorkloads", loss.workloads().map(this::workload));
    }

    private Tree workload(NodeLoss.Affected affected) {
        return new Tree()
                .put("workload", affected.workload().key())
                .put("kind", affected.workload().kind())
                .put("before", affected.before())
                .put("surviving", affected.surviving())
                .put("placedAgain", placedAgain(affected.workload()))
                .put(
                        "budget",
                        affected.budget()
                                .map(budget -> new Tree()
                                        .put("name", budget.key())
                                        .put("currentHealthy", budget.currentHealthy())
                                        .put("desiredHealthy", budget.desiredHealthy())));
    }

    void addTo(Document document) {
        document.note("After losing " + Phrases.count(loss.nodes().size(), "node") + " ("
                + Phrases.some(loss.nodes().toJavaStream()) + "): "
                + Phrases.count(loss.recreated().size(), "pod") + " pending again, "
                + (loss.stuck().isEmpty() ? "" : loss.stuck().size() + " stuck, ")
                + loss.lost().size() + " lost.");
        if (!loss.zones().isEmpty()) {
            document.note(
                    "No node is added in " + loss.zones().mkString(" or ")
                            + (loss.unreachable().isEmpty()
                                    ? ". Its Nodes are deleted, so it counts in no spread."
                                    : ". Its Nodes stay registered, so it counts in every spread; --delete-lost-nodes asks about the time after."));
        }
        Table table = new Table("Workload", "Before", "Surviving", "Placed again", "Budget");
        loss.workloads()
                .forEach(affected -> table.row(
                        affected.workload(),
                        affected.before(),
                        Table.bar(affected.surviving(), affected.surviving(), affected.before()),
                        placedAgain(affected.workload()),
                        affected.budget().map(LossReport::standing)));
        document.section("Replicas", table)
                .section("Stuck, since they are replaced only once their Nodes are deleted", Block.list(loss.stuck()))
                .section("Lost, since no controller creates them again", Block.list(loss.lost()));
    }

    private static String standing(DisruptionBudget budget) {
        return (budget.currentHealthy() < budget.desiredHealthy() ? "broken: " : "holds: ")
                + budget.key().name() + " needs " + budget.desiredHealthy() + " ready and has "
                + budget.currentHealthy();
    }
}
