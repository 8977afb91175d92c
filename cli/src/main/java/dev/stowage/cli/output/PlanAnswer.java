package dev.stowage.cli.output;

import dev.stowage.cli.html.PlanReport;
import dev.stowage.cli.html.Report;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import java.math.BigDecimal;
import java.util.List;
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
        return plan.costPerHour().filter(unused -> plan.nodes() > 0);
    }

    private static Tree scaleUp(ScaleUp scaleUp) {
        return new Tree()
                .put("group", scaleUp.group().name())
                .put("nodes", scaleUp.nodes())
                .put("costPerHour", scaleUp.costPerHour())
                .put("newNodes", scaleUp.newNodes().map(PodTrees::newNode));
    }

    @Override
    public void describe(Page page) {
        page.line(0, headline());
        plan.costLowerBound()
                .ifPresent(bound -> page.line(0, "No nodes for these pods cost less than " + Text.money(bound) + "."));
        page.line(0, summary());
        if (plan.nodes() > 0) {
            page.table(
                    List.of("GROUP", "NEW NODES", "PODS", "CPU", "MEMORY", "COST/H", "DEVICES USED", "ZONES"),
                    plan.scaleUps().map(PlanAnswer::row));
        }
        PodSections.unplaced(page, "Unplaced", plan.unplaced());
        PodSections.notEvaluated(page, "Not evaluated, and so not in the plan", plan.notEvaluated());
        PodSections.gated(page, plan.gated());
    }

    private String headline() {
        if (plan.nodes() > 0) {
            return "Add " + Phrases.count(plan.nodes(), "node")
                    + cost().map(cost -> " for " + Text.money(cost) + " an hour")
                            .orElse("") + ".";
        }
        if (!plan.notEvaluated().isEmpty()) {
            return "No node is added for the pods that could be evaluated.";
        }
        return plan.unplaced().isEmpty() ? "No new node is needed." : "No node that can be added would help.";
    }

    private String summary() {
        if (pending == 0) {
            return "No pod is pending. Ask what would happen with --scale or --lose-nodes, or add a manifest.";
        }
        return Phrases.count(pending, "pending pod") + ": "
                + plan.fitOnExisting().size() + " on existing nodes, "
                + (plan.placements().size() - plan.fitOnExisting().size()) + " on new nodes, " + unplaced()
                + " unplaced"
                + (plan.notEvaluated().isEmpty()
                        ? "."
                        : ", " + plan.notEvaluated().size() + " not evaluated.");
    }

    private int unplaced() {
        return plan.unplaced().map(entry -> entry.pods().size()).sum().intValue();
    }

    private static List<String> row(ScaleUp scaleUp) {
        NodeUse use = new NodeUse(scaleUp.newNodes());
        return List.of(
                scaleUp.group().name(),
                Integer.toString(scaleUp.nodes()),
                Integer.toString(scaleUp.newNodes().flatMap(NewNode::pods).size()),
                use.percentOf(Resources.CPU),
                use.percentOf(Resources.MEMORY),
                scaleUp.costPerHour().map(Text::money).orElse("-"),
                use.accelerators(),
                use.zones().isEmpty() ? "-" : use.zones());
    }

    @Override
    public Optional<Report> report() {
        return Optional.of(PlanReport.of(plan, headline()));
    }

    @Override
    public Seq<String> warnings() {
        return plan.warnings();
    }

    @Override
    public Seq<Tree> notEvaluated() {
        return plan.notEvaluated().map(PodTrees::notEvaluated);
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return plan.placements().size() < pending;
    }
}
