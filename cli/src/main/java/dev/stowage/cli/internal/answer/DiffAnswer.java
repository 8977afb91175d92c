package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.changes.Diff;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Optional;

/** The answer of {@code stowage diff}. */
public record DiffAnswer(Diff diff) implements Answer {
    @Override
    public String kind() {
        return "Diff";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("addedNodes", diff.addedNodes())
                .put("addedCostPerHour", diff.addedCostPerHour())
                .put("newlyUnplaced", diff.newlyUnplaced().map(PodTrees::unplaced))
                .put("workloads", diff.workloads().map(DiffAnswer::workload))
                .put("groups", diff.groups().map(DiffAnswer::group))
                .put("nodesBefore", diff.before().nodes())
                .put("unplacedBefore", count(diff.before().unplaced()));
    }

    private static Tree workload(Diff.WorkloadChange change) {
        return new Tree()
                .put("workload", change.workload().key())
                .put("kind", change.workload().kind())
                .put("podsBefore", change.podsBefore())
                .put("podsAfter", change.podsAfter())
                .put("addedRequests", change.addedRequests().toJavaMap(LinkedHashMap::new, entry -> entry));
    }

    private static Tree group(Diff.GroupDifference change) {
        return new Tree()
                .put("group", change.group())
                .put("addedNodes", change.addedNodes())
                .put("addedCostPerHour", change.addedCostPerHour());
    }

    @Override
    public Document document() {
        Document document = new Document(headline())
                .figure(
                        signed(diff.workloads()
                                .map(change -> change.podsAfter() - change.podsBefore())
                                .sum()
                                .intValue()),
                        "pods")
                .figure(signed(diff.addedNodes()), "nodes")
                .trouble(count(diff.newlyUnplaced()), "pods newly without a place");
        diff.addedCostPerHour()
                .ifPresent(cost -> document.figure(Money.monthly(cost), Money.CURRENCY + " more a month"));
        int stuck = count(diff.before().unplaced());
        if (diff.before().nodes() > 0 || stuck > 0) {
            document.note("Not counted: the cluster already needs "
                    + Phrases.count(diff.before().nodes(), "more node")
                    + (stuck == 0 ? "." : ", and has " + Phrases.count(stuck, "pod") + " without a place."));
        }
        return document.add(workloads(), groups())
                .section("Newly without a place", PodBlocks.unplaced(diff.newlyUnplaced()));
    }

    private String headline() {
        int nodes = diff.addedNodes();
        int unplaced = count(diff.newlyUnplaced());
        BigDecimal cost = diff.addedCostPerHour().orElse(BigDecimal.ZERO);
        return "The changes "
                + (unplaced == 0 ? "" : "leave " + Phrases.count(unplaced, "pod") + " without a place, and ")
                + (nodes == 0 ? "add no node" : (nodes > 0 ? "add " : "save ") + Phrases.count(Math.abs(nodes), "node"))
                + (cost.signum() == 0
                        ? ""
                        : (cost.signum() > 0 ? ". The cost rises by " : ". The cost falls by ")
                                + Money.perHour(cost.abs()))
                + ".";
    }

    private Table workloads() {
        Table table = new Table("Workload", "Pods before", "After", "CPU", "Memory", "Other requests");
        for (Diff.WorkloadChange change : diff.workloads()) {
            table.row(
                    change.workload(),
                    change.podsBefore(),
                    change.podsAfter(),
                    added(change, Resources.CPU),
                    added(change, Resources.MEMORY),
                    change.addedRequests()
                            .keySet()
                            .toVector()
                            .filter(name -> !name.equals(Resources.CPU) && !name.equals(Resources.MEMORY))
                            .map(name -> added(change, name) + " " + name)
                            .mkString(", "));
        }
        return table;
    }

    private static String added(Diff.WorkloadChange change, String resource) {
        return change.addedRequests()
                .get(resource)
                .map(amount -> (amount > 0 ? "+" : "-") + Resources.format(resource, Math.abs(amount)))
                .getOrElse("");
    }

    private Table groups() {
        Table table = new Table("Group", "Nodes", Money.HOURLY, Money.MONTHLY);
        diff.groups()
                .forEach(change -> table.row(
                        change.group(),
                        signed(change.addedNodes()),
                        change.addedCostPerHour(),
                        change.addedCostPerHour().map(Money::monthly)));
        return table;
    }

    private static String signed(int amount) {
        return (amount > 0 ? "+" : "") + amount;
    }

    private static int count(Seq<Unplaced> entries) {
        return entries.flatMap(Unplaced::pods).size();
    }

    @Override
    public Optional<Seq<PodInfo>> placedPods() {
        return Optional.of(diff.after().placements().map(Assignment::pod));
    }

    @Override
    public Seq<String> warnings() {
        return diff.after().warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return diff.newlyNotEvaluated();
    }

    @Override
    public Vector<RefusedPods> refused(Cluster cluster) {
        return diff.newlyRefused();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return !diff.newlyUnplaced().isEmpty();
    }
}
