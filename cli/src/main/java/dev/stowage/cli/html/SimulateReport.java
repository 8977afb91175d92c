package dev.stowage.cli.html;

import dev.stowage.cli.output.SimulationSummary;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.NodeHistory;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Sample;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.estimator.timeline.Usage;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The page of {@code stowage simulate}. */
public final class SimulateReport {
    private static final List<String> COLOURS =
            List.of("#4f83d9", "#e8a13c", "#4bab8a", "#a678d1", "#d9718f", "#58b4cc", "#a3a848");
    private static final String OTHERS = "#93a1b5";
    private static final int TRACE_ROWS = 5000;

    private SimulateReport() {}

    public static Report of(Simulation simulation, Optional<Vector<TraceEntry>> trace) {
        SimulationSummary summary = new SimulationSummary(simulation);
        Vector<String> sentences = summary.sentences();
        Report report = new Report("simulate", sentences.head());
        sentences.tail().forEach(report::note);
        addFigures(simulation, report);
        if (!simulation.length().isZero()) {
            report.section("Nodes, with those that are starting", nodes(simulation))
                    .section("Pods waiting for a node", waitingPods(simulation));
        }
        return report.section("Node groups", table(summary.groups()))
                .section("Waits of the pods that got a node", table(summary.waits()))
                .section(
                        "Still waiting at the end",
                        Vector.ofAll(summary.stillWaiting().entrySet())
                                .map(same -> PodLists.entry("Waiting", same.getValue(), Vector.of(same.getKey()))))
                .section("Why no node was added", PodLists.unplaced(simulation.unplaced()))
                .section("Not evaluated, and so in no figure", PodLists.notEvaluated(simulation.notEvaluated()))
                .section("Held by scheduling gates", PodLists.gated(simulation.gated()))
                .section("Trace", trace.map(SimulateReport::trace).orElse(Vector.empty()));
    }

    private static void addFigures(Simulation simulation, Report report) {
        Usage usage = simulation.usage();
        usage.cost()
                .ifPresent(cost -> report.figure(
                        SimulationSummary.money(cost),
                        usage.unpricedNodeHours().signum() == 0 ? "cost" : "cost of priced nodes"));
        report.figure(SimulationSummary.hours(usage.nodeHours()), "node-hours");
        simulation
                .waits()
                .ifPresent(waits -> report.figure(Durations.format(waits.p50()), "median wait")
                        .figure(Durations.format(waits.p90()), "90th percentile")
                        .figure(Durations.format(waits.p99()), "99th percentile"));
        report.trouble(simulation.pods().count(pod -> pod.outcome() == PodHistory.Outcome.WAITING), "still waiting");
        if (!simulation.notEvaluated().isEmpty()) {
            report.trouble(simulation.notEvaluated().size(), "not evaluated");
        }
    }

    /** The largest groups, stacked: each layer has its own group's nodes and those of the layers in front of it. */
    private static Vector<Html> nodes(Simulation simulation) {
        Vector<String> named = simulation
                .groups()
                .map(group ->
                        Map.entry(group, simulation.usageOf(Optional.of(group)).nodeHours()))
                .sortBy(entry -> entry.getValue().negate())
                .map(Map.Entry::getKey)
                .take(COLOURS.size());
        Vector<TimeChart.Layer> layers = Vector.range(0, named.size())
                .map(i -> layer(
                        named.get(i),
                        COLOURS.get(i),
                        simulation
                                .nodes()
                                .filter(node -> node.group()
                                        .filter(named.take(i + 1)::contains)
                                        .isPresent())));
        if (simulation
                .nodes()
                .exists(node -> node.group().filter(named::contains).isEmpty())) {
            layers = layers.append(layer(
                    named.size() < simulation.groups().size() ? "others" : "in no group", OTHERS, simulation.nodes()));
        }
        Html legend = Html.of("div.legend")
                .addAll(layers.map(layer -> Html.of("span")
                        .add(Html.of("i").with("style", "background:" + layer.colour()))
                        .text(layer.name())));
        return layers.isEmpty()
                ? Vector.empty()
                : Vector.of(legend, new TimeChart(simulation.length(), 200, layers.reverse()).html("Nodes over time"));
    }

    private static TimeChart.Layer layer(String name, String colour, Vector<NodeHistory> nodes) {
        return new TimeChart.Layer(
                name, colour, Sample.series(nodes, Vector.empty()), sample -> sample.nodes() + sample.startingNodes());
    }

    private static Vector<Html> waitingPods(Simulation simulation) {
        Vector<Sample> samples = simulation.samples();
        TimeChart.Layer waiting = new TimeChart.Layer("waiting pods", "var(--bad)", samples, Sample::waitingPods);
        return samples.forAll(sample -> sample.waitingPods() == 0)
                ? Vector.empty()
                : Vector.of(new TimeChart(simulation.length(), 110, Vector.of(waiting)).html("Waiting pods over time"));
    }

    private static Vector<Html> trace(Vector<TraceEntry> entries) {
        Vector<Html> table = table(SimulationSummary.trace(entries.take(TRACE_ROWS)));
        return entries.size() <= TRACE_ROWS
                ? table
                : table.prepend(Html.of(
                        "p.quiet",
                        "The first " + TRACE_ROWS + " of " + entries.size()
                                + " entries. The other formats have them all."));
    }

    private static Vector<Html> table(SimulationSummary.Grid grid) {
        return grid.rows().isEmpty()
                ? Vector.empty()
                : Vector.of(new Table(grid.titles()).textRows(grid.rows()).html());
    }
}
