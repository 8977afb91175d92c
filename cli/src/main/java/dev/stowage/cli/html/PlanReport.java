package dev.stowage.cli.html;

import dev.stowage.cli.output.NodeUse;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;

/** The page of {@code stowage plan}. */
public final class PlanReport {
    private static final int CARDS = 36;

    private PlanReport() {}

    public static Report of(Plan plan, String headline) {
        Vector<NewNode> nodes = plan.scaleUps().flatMap(ScaleUp::newNodes);
        int onNewNodes = nodes.flatMap(NewNode::pods).size();
        int unplaced = plan.unplaced().flatMap(Unplaced::pods).size();
        Report report = new Report("plan", headline)
                .figure(onNewNodes, "pods on new nodes")
                .figure(plan.fitOnExisting().size(), "on existing nodes")
                .trouble(unplaced, "unplaced");
        if (!plan.notEvaluated().isEmpty()) {
            report.trouble(plan.notEvaluated().size(), "not evaluated");
        }
        if (!nodes.isEmpty()) {
            NodeUse use = new NodeUse(nodes);
            Palette palette = new Palette(nodes.map(NewNode::info));
            Vector<GroupComparison.Option> options = plan.alone()
                    .filter(alone -> alone.placed() > 0)
                    .map(GroupComparison.Option::of)
                    .sorted(GroupComparison.BEST_FIRST)
                    .map(option -> new GroupComparison.Option("only " + option.name(), option.nodes(), option.cost()))
                    .prepend(new GroupComparison.Option("This plan", nodes, plan.costPerHour()));
            report.note(plan.scaleUps()
                            .map(scaleUp ->
                                    scaleUp.nodes() + " × " + scaleUp.group().name())
                            .mkString(", "))
                    .figure(use.percentOf(Resources.CPU), "of new CPU used")
                    .figure(use.percentOf(Resources.MEMORY), "of new memory used")
                    .section(
                            "Against first-fit on each group alone",
                            GroupComparison.of(
                                    options,
                                    Math.max(
                                            onNewNodes + unplaced,
                                            options.map(GroupComparison.Option::placed)
                                                    .max()
                                                    .get())))
                    .section(
                            "New nodes",
                            palette.legend(),
                            NodeChart.of(
                                    plan.scaleUps()
                                            .flatMap(scaleUp -> scaleUp.newNodes()
                                                    .map(node -> NodeChart.Node.of(
                                                            node,
                                                            scaleUp.group().name()))),
                                    palette,
                                    CARDS));
        }
        return report.section("Unplaced pods", PodLists.unplaced(plan.unplaced()))
                .section("Not evaluated, and so not in the plan", PodLists.notEvaluated(plan.notEvaluated()))
                .section("Held by scheduling gates", PodLists.gated(plan.gated()));
    }
}
