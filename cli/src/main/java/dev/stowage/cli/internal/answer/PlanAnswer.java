package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.NodeChart;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** The answer of {@code stowage plan}, for so many pending pods. */
public record PlanAnswer(Plan plan, int pending) implements Answer {
    @Override
    public String kind() {
        return "Plan";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("nodes", plan.nodes())
                .put("costPerHour", cost())
                .put("costLowerBound", plan.costLowerBound())
                .put("scaleUps", plan.scaleUps().map(PlanAnswer::scaleUp))
                .put("fitOnExisting", plan.fitOnExisting().map(PodTrees::placement))
                .put("upcomingNodes", plan.upcomingNodes())
                .put("unplaced", plan.unplaced().map(PodTrees::unplaced))
                .put("gated", plan.gated().map(PodTrees::gated));
    }

    private Optional<BigDecimal> cost() {
        return plan.nodes() > 0 ? plan.costPerHour() : Optional.empty();
    }

    private static Tree scaleUp(ScaleUp scaleUp) {
        return new Tree()
                .put("group", scaleUp.group().name())
                .put("nodes", scaleUp.nodes())
                .put("costPerHour", scaleUp.costPerHour())
                .put("newNodes", scaleUp.newNodes().map(PodTrees::newNode));
    }

    @Override
    public Document document() {
        NodeUse use = new NodeUse(plan.scaleUps().flatMap(ScaleUp::newNodes));
        Document document = new Document(headline())
                .figure(onNewNodes(), "pods on new nodes")
                .figure(plan.fitOnExisting().size(), "on existing nodes")
                .trouble(unplaced(), "unplaced");
        plan.costLowerBound()
                .ifPresent(bound ->
                        document.note("No nodes for these pods cost less than " + Money.total(bound) + " an hour."));
        if (plan.nodes() > 0) {
            document.figure(use.percentOf(Resources.CPU), "of new CPU used")
                    .figure(use.percentOf(Resources.MEMORY), "of new memory used")
                    .add(use.table())
                    .onPage("Against each group alone", comparison())
                    .section("New nodes", NodeChart.of(use.cards()));
        }
        return document.note(summary())
                .section("Unplaced", PodBlocks.unplaced(plan.unplaced()))
                .section(PodBlocks.GATED, PodBlocks.gated(plan.gated()));
    }

    private String headline() {
        if (plan.nodes() > 0) {
            return "Add " + Phrases.count(plan.nodes(), "node")
                    + cost().map(cost -> " for " + Money.perHour(cost)).orElse("") + ".";
        }
        if (!plan.notEvaluated().isEmpty()) {
            return "No node is added for the pods that could be evaluated.";
        }
        if (plan.unplaced().exists(entry -> entry.cause() == Unplaced.Cause.LIMIT_REACHED)) {
            return "A limit forbids the nodes that would help.";
        }
        return plan.unplaced().isEmpty() ? "No new node is needed." : "No node that can be added would help.";
    }

    private String summary() {
        if (pending == 0) {
            return "No pod is pending. Ask what would happen with --scale or --lose-nodes, or add a manifest.";
        }
        return Phrases.count(pending, "pending pod") + ": "
                + plan.fitOnExisting().size() + " on existing nodes, "
                + onNewNodes() + " on new nodes, " + unplaced() + " unplaced.";
    }

    private int unplaced() {
        return plan.unplaced().map(entry -> entry.pods().size()).sum().intValue();
    }

    private int onNewNodes() {
        return plan.placements().size() - plan.fitOnExisting().size();
    }

    private Table comparison() {
        Vector<GroupEstimate> alone = plan.alone()
                .filter(group -> group.placed() > 0)
                .sorted(EstimateAnswer.BEST_FIRST)
                .take(EstimateAnswer.FEW_GROUPS);
        int mostPods = alone.map(GroupEstimate::placed).fold(onNewNodes() + unplaced(), Math::max);
        Table table = new Table("Nodes", "Pods placed, of " + mostPods, "New nodes", Money.HOURLY);
        if (alone.size() > 1) {
            table.row("This plan", Table.bar(onNewNodes(), onNewNodes(), mostPods), plan.nodes(), cost())
                    .highlight();
            alone.forEach(group -> table.row(
                    "only " + group.group().name(),
                    Table.bar(group.placed(), group.placed(), mostPods),
                    group.nodes(),
                    group.costPerHour()));
        }
        return table;
    }

    @Override
    public Optional<Seq<PodInfo>> placedPods() {
        return Optional.of(plan.placements().map(Assignment::pod));
    }

    @Override
    public Seq<String> warnings() {
        return plan.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return plan.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return plan.placements().size() < pending;
    }
}
