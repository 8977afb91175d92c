package dev.stowage.cli.html;

import dev.stowage.cli.output.Text;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;

/** The page of {@code stowage estimate}. */
public final class EstimateReport {
    private static final int CARDS_FOR_A_GROUP = 12;

    private EstimateReport() {}

    /** For so many pending pods. */
    public static Report of(Estimate estimate, int pending) {
        int asking = pending
                - estimate.fitOnExisting().size()
                - estimate.notEvaluated().size();
        Vector<GroupEstimate> groups = estimate.groups()
                .filter(unused -> asking > 0)
                .sortBy(GroupComparison.BEST_FIRST, GroupComparison.Option::of);
        Report report = new Report("estimate", headline(estimate, groups, asking))
                .note("Each group is taken alone. For a mix of groups, ask stowage plan.")
                .figure(pending, "pending pods")
                .figure(estimate.fitOnExisting().size(), "fit existing nodes")
                .figure(asking, "need a new node");
        if (!estimate.notEvaluated().isEmpty()) {
            report.trouble(estimate.notEvaluated().size(), "not evaluated");
        }
        if (!groups.isEmpty()) {
            Palette palette =
                    new Palette(groups.flatMap(GroupEstimate::newNodes).map(NewNode::info));
            report.section("The groups compared", GroupComparison.of(groups.map(GroupComparison.Option::of), asking))
                    .section(
                            "New nodes and unplaced pods, by group",
                            groups.map(group -> details(group, palette))
                                    .update(0, best -> best.with("open", ""))
                                    .prepend(palette.legend()));
        }
        return report.section(
                        "Not evaluated, and so in no group's count", PodLists.notEvaluated(estimate.notEvaluated()))
                .section("Held by scheduling gates", PodLists.gated(estimate.gated()));
    }

    private static String headline(Estimate estimate, Vector<GroupEstimate> groups, int asking) {
        if (asking == 0) {
            return estimate.notEvaluated().isEmpty()
                    ? "No new node is needed."
                    : "No new node is needed for the pods that could be evaluated.";
        }
        if (groups.isEmpty() || groups.head().placed() == 0) {
            return "No group places any of the " + Phrases.count(asking, "pod") + " that need a new node.";
        }
        GroupEstimate best = groups.head();
        return Phrases.count(best.nodes(), "node") + " of " + best.group().name() + " would fit " + best.placed()
                + " of " + Phrases.count(asking, "waiting pod")
                + GroupComparison.Option.of(best)
                        .cost()
                        .map(cost -> ", for " + Text.money(cost) + " an hour.")
                        .orElse(".");
    }

    private static Html details(GroupEstimate group, Palette palette) {
        int left = group.unplaced().flatMap(Unplaced::pods).size();
        String figures = Phrases.count(group.nodes(), "node")
                + (group.lowerBound() < group.nodes() ? " (at least " + group.lowerBound() + ")" : "")
                + (left == 0 ? "" : ", " + left + " unplaced")
                + (group.notEvaluated().isEmpty()
                        ? ""
                        : ", " + group.notEvaluated().size() + " not evaluated");
        return Html.of("details")
                .add(Html.of("summary").add(Html.of("b", group.group().name()), Html.of("span.quiet", figures)))
                .add(NodeChart.of(
                        group.newNodes()
                                .map(node ->
                                        NodeChart.Node.of(node, group.group().name())),
                        palette,
                        CARDS_FOR_A_GROUP))
                .addAll(PodLists.unplaced(group.unplaced()))
                .addAll(PodLists.notEvaluated(group.notEvaluated()));
    }
}
