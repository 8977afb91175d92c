package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Chart;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.cli.internal.document.Table;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.NodeHistory;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Sample;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.estimator.timeline.Usage;
import dev.stowage.estimator.timeline.Waits;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The document that tells people about a simulation. */
record SimulationSummary(Simulation simulation) {
    private static final int WORKLOADS = 10;
    private static final int GROUPS_DRAWN = 7;

    Document document(Vector<TraceEntry> trace) {
        Usage usage = simulation.usage();
        Vector<PodHistory> waiting = simulation.pods().filter(pod -> pod.outcome() == PodHistory.Outcome.WAITING);
        Document document = new Document(headline(usage))
                .note(hours(usage.nodeHours()) + " node-hours" + cost(usage) + ".")
                .note(pods());
        usage.cost()
                .ifPresent(cost -> document.figure(
                        Money.total(cost), usage.unpricedNodeHours().signum() == 0 ? "cost" : "cost of priced nodes"));
        document.figure(hours(usage.nodeHours()), "node-hours");
        simulation
                .waits()
                .ifPresent(waits -> document.figure(Durations.format(waits.p50()), "median wait")
                        .figure(Durations.format(waits.p99()), "99th percentile"));
        return document.trouble(waiting.size(), "still waiting")
                .add(nodesOverTime(), waitingOverTime())
                .add(groups(), waits(), overTime())
                .section(
                        "Still waiting at the end",
                        PodBlocks.byReason(
                                "Waiting",
                                waiting,
                                PodHistory::pod,
                                pod -> pod.lastRejection().orElse("not tried yet")))
                .section("Why no node was added", PodBlocks.unplaced(simulation.unplaced()))
                .section(PodBlocks.GATED, PodBlocks.gated(simulation.gated()))
                .folded("Trace", trace(trace));
    }

    private String headline(Usage usage) {
        String length = Durations.format(simulation.length());
        String opening = switch (simulation.ending()) {
            case SETTLED -> "The cluster settles after " + length;
            case TIME_REACHED -> "Over " + length;
            case BOUND_HIT -> "The run was stopped after " + length + ", unsettled";
        };
        return opening + ": " + Phrases.count(usage.added(), "node") + " added, " + usage.removed() + " removed, "
                + usage.peak() + " at the peak.";
    }

    private static String cost(Usage usage) {
        return usage.cost()
                .map(cost -> ", at a cost of " + Money.total(cost)
                        + (usage.unpricedNodeHours().signum() == 0
                                ? ""
                                : " without the " + hours(usage.unpricedNodeHours()) + " that have no price"))
                .orElse("");
    }

    private String pods() {
        List<String> parts = new ArrayList<>();
        simulation
                .waits()
                .ifPresent(waits -> parts.add(Phrases.count(waits.pods(), "pod") + " got a node, half within "
                        + Durations.format(waits.p50()) + " and all within " + Durations.format(waits.max())));
        BiConsumer<Integer, String> mention = (count, words) -> Optional.of(count)
                .filter(pods -> pods > 0)
                .ifPresent(pods -> parts.add(Phrases.count(pods, "pod") + " " + words));
        mention.accept(
                simulation.pods().count(pod -> pod.outcome() == PodHistory.Outcome.DELETED), "deleted while waiting");
        mention.accept(simulation.pods().count(pod -> pod.outcome() == PodHistory.Outcome.WAITING), "still waiting");
        return parts.isEmpty() ? "No pod waited for a node." : String.join("; ", parts) + ".";
    }

    private Table groups() {
        Table table =
                new Table("Group", "At start", "Added", "Removed", "Peak", "At end", "Node-hours", Money.CURRENCY);
        Vector<Optional<String>> groups = simulation.groups().map(Optional::of);
        boolean hasStrays = simulation.nodes().exists(node -> node.group().isEmpty());
        for (Optional<String> group : hasStrays ? groups.append(Optional.empty()) : groups) {
            Usage usage = simulation.usageOf(group);
            table.row(
                    group.orElse("(none)"),
                    usage.atStart(),
                    usage.added(),
                    usage.removed(),
                    usage.peak(),
                    usage.atEnd(),
                    hours(usage.nodeHours()),
                    usage.cost());
        }
        return table;
    }

    /** All pods that were bound, then the workloads whose pods waited longest. */
    private Table waits() {
        Table table = new Table("Wait in seconds", "Pods", "p50", "p90", "p99", "Max");
        BiConsumer<String, Waits> row = (name, waits) -> table.row(
                name,
                waits.pods(),
                seconds(waits.p50()),
                seconds(waits.p90()),
                seconds(waits.p99()),
                seconds(waits.max()));
        simulation.waits().ifPresent(all -> row.accept("all", all));
        simulation
                .pods()
                .groupBy(pod ->
                        pod.pod().namespace() + "/" + pod.pod().workload().name())
                .toVector()
                .flatMap(workload -> Waits.of(workload._2).map(waits -> Map.entry(workload._1, waits)).stream()
                        .toList())
                .sortBy(Map.Entry::getKey)
                .sortBy(workload -> workload.getValue().max().negated())
                .take(WORKLOADS)
                .forEach(workload -> row.accept(workload.getKey(), workload.getValue()));
        return table;
    }

    /** The highest counts in each of a dozen periods, so that no spike falls between two rows. */
    private Table overTime() {
        Table table = new Table("From", "Most nodes", "Most starting", "Most pods waiting");
        highest(Chart.roundSpan(simulation.length()))
                .forEach(peak ->
                        table.row(Durations.format(peak.at()), peak.nodes(), peak.startingNodes(), peak.waitingPods()));
        return table;
    }

    private Vector<Sample> highest(Duration step) {
        Vector<Sample> samples = simulation.samples();
        List<Sample> peaks = new ArrayList<>();
        int next = 0;
        for (Duration from = Duration.ZERO;
                from.compareTo(simulation.length()) < 0 || next < samples.size();
                from = from.plus(step)) {
            boolean startsAnew = next < samples.size() && samples.get(next).at().equals(from);
            Sample peak = samples.get(startsAnew ? next : next - 1);
            for (; next < samples.size() && samples.get(next).at().compareTo(from.plus(step)) < 0; next++) {
                Sample sample = samples.get(next);
                peak = new Sample(
                        from,
                        Math.max(peak.nodes(), sample.nodes()),
                        Math.max(peak.startingNodes(), sample.startingNodes()),
                        Math.max(peak.waitingPods(), sample.waitingPods()));
            }
            peaks.add(new Sample(from, peak.nodes(), peak.startingNodes(), peak.waitingPods()));
        }
        return Vector.ofAll(peaks);
    }

    /** The largest groups, stacked: each series has its own group's nodes and those of the series in front of it. */
    private Chart nodesOverTime() {
        Vector<String> named = simulation
                .groups()
                .map(group ->
                        Map.entry(group, simulation.usageOf(Optional.of(group)).nodeHours()))
                .sortBy(entry -> entry.getValue().negate())
                .map(Map.Entry::getKey)
                .take(GROUPS_DRAWN);
        Vector<Chart.Series> series = named.zipWithIndex((name, rank) -> nodes(name, nodesOf(named.take(rank + 1))));
        if (nodesOf(named).size() < simulation.nodes().size()) {
            series = series.append(
                    nodes(named.size() < simulation.groups().size() ? "others" : "in no group", simulation.nodes()));
        }
        return Chart.overTime("Nodes, with those that are starting", simulation.length(), series);
    }

    private Vector<NodeHistory> nodesOf(Vector<String> groups) {
        return simulation
                .nodes()
                .filter(node -> node.group().filter(groups::contains).isPresent());
    }

    private static Chart.Series nodes(String name, Vector<NodeHistory> nodes) {
        return new Chart.Series(
                name,
                false,
                Sample.series(nodes, Vector.empty())
                        .map(sample ->
                                new Chart.Point(sample.at().toMillis(), sample.nodes() + sample.startingNodes())));
    }

    private Chart waitingOverTime() {
        Vector<Chart.Point> points =
                simulation.samples().map(sample -> new Chart.Point(sample.at().toMillis(), sample.waitingPods()));
        return Chart.overTime(
                "Pods waiting for a node",
                simulation.length(),
                Vector.of(new Chart.Series("waiting pods", true, points)));
    }

    private static Table trace(Vector<TraceEntry> entries) {
        Table table = new Table("At", "Event", "Subject", "Detail");
        entries.forEach(entry ->
                table.row(Durations.format(entry.at()), Text.camelCase(entry.kind()), entry.subject(), entry.detail()));
        return table;
    }

    private static String seconds(Duration wait) {
        return Durations.seconds(wait).toPlainString();
    }

    private static String hours(BigDecimal hours) {
        return hours.setScale(2, RoundingMode.HALF_UP).toPlainString();
    }
}
