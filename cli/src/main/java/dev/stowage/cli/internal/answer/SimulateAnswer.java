package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.NodeHistory;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Sample;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.estimator.timeline.Usage;
import dev.stowage.estimator.timeline.Waits;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answer of {@code simulate}. */
public final class SimulateAnswer implements Answer {
    private final Simulation simulation;
    private final Optional<Vector<TraceEntry>> trace;

    public SimulateAnswer(Simulation simulation, Optional<Vector<TraceEntry>> trace) {
        this.simulation = simulation;
        this.trace = trace;
    }

    @Override
    public String kind() {
        return "Simulation";
    }

    @Override
    public Tree fields() {
        Usage all = simulation.usage();
        return new Tree()
                .put("seconds", Durations.seconds(simulation.length()))
                .put("ending", Text.camelCase(simulation.ending()))
                .putAll(usage(all))
                .put("waitSeconds", simulation.waits().map(SimulateAnswer::waits))
                .put(
                        "groups",
                        simulation
                                .groups()
                                .map(name -> new Tree()
                                        .put("group", name)
                                        .putAll(usage(simulation.usageOf(Optional.of(name))))))
                .put("samples", simulation.samples().map(SimulateAnswer::sample))
                .put("pods", simulation.pods().map(SimulateAnswer::pod))
                .put("nodes", simulation.nodes().map(SimulateAnswer::node))
                .put("unplaced", simulation.unplaced().map(PodTrees::unplaced))
                .put("gated", simulation.gated().map(PodTrees::gated))
                .put("trace", trace.map(entries -> entries.map(SimulateAnswer::entry)));
    }

    private static Tree usage(Usage usage) {
        return new Tree()
                .put("nodesAtStart", usage.atStart())
                .put("nodesAdded", usage.added())
                .put("nodesRemoved", usage.removed())
                .put("nodesAtPeak", usage.peak())
                .put("nodesAtEnd", usage.atEnd())
                .put("nodeHours", usage.nodeHours())
                .put("cost", usage.cost())
                .put("unpricedNodeHours", usage.unpricedNodeHours());
    }

    private static Tree waits(Waits waits) {
        return new Tree()
                .put("pods", waits.pods())
                .put("p50", Durations.seconds(waits.p50()))
                .put("p90", Durations.seconds(waits.p90()))
                .put("p99", Durations.seconds(waits.p99()))
                .put("max", Durations.seconds(waits.max()));
    }

    private static Tree sample(Sample sample) {
        return new Tree()
                .put("at", Durations.seconds(sample.at()))
                .put("nodes", sample.nodes())
                .put("startingNodes", sample.startingNodes())
                .put("waitingPods", sample.waitingPods());
    }

    private static Tree pod(PodHistory pod) {
        return new Tree()
                .put("pod", pod.pod())
                .put("node", pod.node().orElse(null))
                .put("createdAt", Durations.seconds(pod.createdAt()))
                .put("boundAt", secondsOrNull(pod.boundAt()))
                .put("attempts", pod.attempts())
                .put("outcome", Text.camelCase(pod.outcome()))
                .put("waited", Durations.seconds(pod.waited()))
                .put("lastRejection", pod.lastRejection());
    }

    private static Tree node(NodeHistory node) {
        return new Tree()
                .put("node", node.name())
                .put("group", node.group())
                .put("origin", Text.camelCase(node.origin()))
                .put("createdAt", Durations.seconds(node.createdAt()))
                .put("readyAt", secondsOrNull(node.readyAt()))
                .put("removedAt", secondsOrNull(node.removedAt()));
    }

    private static Tree entry(TraceEntry entry) {
        return new Tree()
                .put("at", Durations.seconds(entry.at()))
                .put("event", Text.camelCase(entry.kind()))
                .put("subject", entry.subject())
                .put("detail", entry.detail());
    }

    private static @Nullable BigDecimal secondsOrNull(Optional<Duration> time) {
        return time.map(Durations::seconds).orElse(null);
    }

    @Override
    public Document document() {
        return new SimulationSummary(simulation).document(trace.orElse(Vector.empty()));
    }

    @Override
    public Optional<Seq<PodInfo>> placedPods() {
        return Optional.of(simulation
                .pods()
                .filter(pod -> pod.outcome() == PodHistory.Outcome.BOUND)
                .map(PodHistory::pod));
    }

    @Override
    public Seq<String> warnings() {
        return simulation.warnings();
    }

    @Override
    public Seq<NotEvaluated> notEvaluated() {
        return simulation.notEvaluated();
    }

    @Override
    public boolean leavesPodsUnplaced() {
        return simulation.pods().exists(pod -> pod.outcome() == PodHistory.Outcome.WAITING);
    }
}
