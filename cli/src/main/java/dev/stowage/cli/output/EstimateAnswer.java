package dev.stowage.cli.output;

import dev.stowage.cli.html.EstimateReport;
import dev.stowage.cli.html.Report;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Strategy;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Seq;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The answer of {@code stowage estimate}, for so many pending pods. */
public record EstimateAnswer(Estimate estimate, int pending, Strategy strategy) implements Answer {
    @Override
    public String kind() {
        return "Estimate";
    }

    @Override
    public Tree fields() {
        return new Tree()
                .put("strategy", Text.flagValue(strategy))
                .put("fitOnExisting", estimate.fitOnExisting().map(PodTrees::placement))
                .put("groups", estimate.groups().map(EstimateAnswer::group))
                .put("gated", estimate.gated().map(PodTrees::gated));
    }

    private static Tree group(GroupEstimate group) {
        return new Tree()
                .put("group", group.group().name())
                .put("nodes", group.nodes())
                .put("lowerBound", group.lowerBound())
                .put("gap", group.nodes() - group.lowerBound())
                .put("placed", group.placed())
                .put("costPerHour", cost(group))
                .put(
                        "devices",
                        Optional.of(PodTrees.devices(new NodeUse(group.newNodes()).devices()))
                                .filter(devices -> !devices.isEmpty()))
                .put("newNodes", group.newNodes().map(PodTrees::newNode))
                .put("unplaced", group.unplaced().map(PodTrees::unplaced));
    }

    private static Optional<BigDecimal> cost(GroupEstimate group) {
        return group.group().pricePerHour().map(price -> price.multiply(BigDecimal.valueOf(group.nodes())));
    }

    @Override
    public void describe(Page page) {
        int asking = pending
                - estimate.fitOnExisting().size()
                - estimate.notEvaluated().size();
        page.line(0, summary(asking));
        if (asking > 0 && !estimate.groups().isEmpty()) {
            page.table(
                    List.of(
                            "GROUP",
                            "NEW NODES",
                            "AT LEAST",
                            "PLACED",
                            "UNPLACED",
                            "NOT EVALUATED",
                            "CPU",
                            "MEMORY",
                            "COST/H",
                            "DEVICES USED",
                            "ZONES"),
                    estimate.groups().map(EstimateAnswer::row));
        }
        if (strategy == Strategy.TIGHT && asking > 0) {
            describeGaps(page);
        }
        for (GroupEstimate group : estimate.groups()) {
            PodSections.unplaced(page, "Unplaced in " + group.group().name(), group.unplaced());
            PodSections.notEvaluated(page, "Not evaluated for " + group.group().name(), group.notEvaluated());
        }
        PodSections.notEvaluated(page, "Not evaluated, and so in no group's count", estimate.notEvaluated());
        PodSections.gated(page, estimate.gated());
    }

    private void describeGaps(Page page) {
        page.gap();
        for (GroupEstimate group : estimate.groups().filter(each -> each.nodes() > 0)) {
            page.line(
                    0,
                    group.group().name() + ": " + Phrases.count(group.nodes(), "node") + "; no packing has fewer"
                            + (group.lowerBound() == group.nodes() ? "." : " than " + group.lowerBound() + "."));
        }
    }

    private String summary(int asking) {
        if (pending == 0) {
            return "No pod is pending, so no node is needed. Ask what would happen with --scale, or add a manifest.";
        }
        String unknown = estimate.notEvaluated().isEmpty()
                ? ""
                : ", " + estimate.notEvaluated().size() + " not evaluated";
        return Phrases.count(pending, "pending pod") + ": room for "
                + estimate.fitOnExisting().size() + " on existing nodes" + unknown
                + (asking == 0 ? "." : ", " + asking + " left for new nodes.");
    }

    private static List<String> row(GroupEstimate group) {
        NodeUse use = new NodeUse(group.newNodes());
        return List.of(
                group.group().name(),
                Integer.toString(group.nodes()),
                Integer.toString(group.lowerBound()),
                Integer.toString(group.placed()),
                Integer.toString(
                        group.unplaced().map(entry -> entry.pods().size()).sum().intValue()),
                group.notEvaluated().isEmpty()
                        ? "-"
                        : Integer.toString(group.notEvaluated().size()),
                use.percentOf(Resources.CPU),
                use.percentOf(Resources.MEMORY),
                cost(group).map(Text::money).orElse("-"),
                use.accelerators(),
                group.group().templates().size() > 1 && group.nodes() > 0 ? use.zones() : "-");
    }

    @Override
    public Optional<Report> report() {
        return Optional.of(EstimateReport.of(estimate, pending));
    }

    @Override
    public Seq<String> warnings() {
        return estimate.warnings();
    }

    @Override
    public Seq<Tree> notEvaluated() {
        return estimate.notEvaluated()
                .map(PodTrees::notEvaluated)
                .appendAll(estimate.groups()
                        .flatMap(group -> group.notEvaluated()
                                .map(entry -> PodTrees.notEvaluated(entry)
                                        .put("group", group.group().name()))));
    }

    /** Groups are alternatives, so a pod counts as placed if any of them places it. */
    @Override
    public boolean leavesPodsUnplaced() {
        return estimate.fitOnExisting().size()
                        + estimate.groups()
                                .flatMap(GroupEstimate::placements)
                                .map(placement -> placement.pod().key())
                                .toJavaSet()
                                .size()
                < pending;
    }
}
