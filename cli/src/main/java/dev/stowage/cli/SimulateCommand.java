package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.SimulateAnswer;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "What happens over time, as pods come and go and nodes arrive late?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage simulate cluster.yaml --scale deployment/shop/web=60 --trace",
            "  stowage simulate cluster.yaml timeline.yaml --until 24h -o html > day.html"
        })
final class SimulateCommand extends Question {
    @Option(
            names = "--until",
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description =
                    "Runs for exactly this long, such as 24h. By default the run ends when nothing more can happen.")
    @Nullable
    Duration until;

    @Option(names = "--trace", description = "Lists all that happened, and which event woke which pod.")
    boolean trace;

    @Mixin
    GroupOptions groups = new GroupOptions();

    @Mixin
    AutoscalerOptions autoscaler = new AutoscalerOptions();

    @Override
    Answer answer(Cluster cluster) {
        List<TraceEntry> entries = new ArrayList<>();
        if (!autoscaler.limits.gpuTotals.isEmpty()) {
            autoscaler.limits.checkGpuTypes(cluster, groups.all(cluster));
        }
        ClusterSimulator simulator = trace ? simulator().withTrace(entries::add) : simulator();
        ProgressListener progress = settings().progress();
        ClusterSimulator watched = simulator.withProgress(state -> progress.report(
                "Simulating, at "
                        + Durations.format(Duration.ofSeconds(state.now().toSeconds())),
                state.eventsPlayed(),
                state.events()));
        Simulation simulation = loss().map(watched::simulate).orElseGet(() -> watched.simulate(cluster));
        showRolloutsOf(simulation);
        return new SimulateAnswer(simulation, trace ? Optional.of(Vector.ofAll(entries)) : Optional.empty());
    }

    private ClusterSimulator simulator() {
        // The run reports its own time, which each of its plans would otherwise draw over.
        ClusterSimulator simulator = new ClusterSimulator(
                        autoscaler.applyTo(settings().withProgress(ProgressListener.NONE)))
                .withGroups(groups::of);
        return until == null ? simulator : simulator.until(until);
    }
}
