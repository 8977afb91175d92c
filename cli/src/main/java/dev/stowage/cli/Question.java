package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.Report;
import dev.stowage.cli.internal.answer.RolloutReport;
import dev.stowage.cli.internal.document.Document;
import dev.stowage.cli.internal.render.Format;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Timestamps;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What the commands share: they load a cluster, make the changes asked for, ask the library one question, and print its answer. */
abstract class Question implements Callable<Integer> {
    @CommandLine.ParentCommand
    @Nullable
    Main main;

    @CommandLine.Spec
    @Nullable
    CommandSpec spec;

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    SchedulerOptions scheduler = new SchedulerOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default), json, yaml, markdown for a pull request's comment, or html for a page.")
    Format format = Format.TABLE;

    @Option(
            names = "--fail-on-unplaced",
            description =
                    "Exits with 1 if a pod is left without a node or is refused, if a rollout does not finish, or if anything is not evaluated.")
    boolean failOnUnplaced;

    @Option(
            names = "--now",
            paramLabel = "TIME",
            description =
                    "The time at which ages are judged, such as 2026-03-20T12:00:00Z. By default, the newest in the input.")
    @Nullable
    String now;

    private ProgressListener progress = ProgressListener.NONE;
    private @Nullable Cluster loaded;
    private Optional<NodeLoss> loss = Optional.empty();
    private Optional<RolloutReport> rollouts = Optional.empty();

    /** The cluster has already lost the nodes of {@code --lose-nodes}. */
    abstract Answer answer(Cluster cluster);

    /** Why the command's own gates fail. Called after {@link #answer}. */
    List<String> exceededLimits() {
        return List.of();
    }

    Cluster load(InputStream standardInput) {
        return input.load(standardInput, List.of(), progress);
    }

    /** The settings that all commands share, to which each adds its own options. */
    final Settings settings() {
        Settings settings = scheduler.settings().withProgress(progress);
        Settings timed = Fields.in("--now", () -> Timestamps.parse(now))
                .map(settings::withNow)
                .orElse(settings);
        return loaded == null ? timed : timed.at(loaded);
    }

    /** The node groups, with templates derived from the nodes as they were before any was lost. */
    final NodeGroups groupsOf(GroupOptions options) {
        Cluster cluster = requireNonNull(loaded);
        NodeGroups found = options.all(cluster);
        checkLimits(requireNonNull(spec), cluster, found);
        NodeGroups groups = options.chosen(found);
        return loss.map(lost -> lost.surviving(groups)).orElse(groups);
    }

    private static void checkLimits(CommandSpec options, Cluster cluster, NodeGroups groups) {
        if (options.userObject() instanceof LimitOptions limits) {
            limits.checkGpuTypes(cluster, groups);
        }
        options.mixins().values().forEach(mixin -> checkLimits(mixin, cluster, groups));
    }

    /** Plays the manifests' rollouts, if there are any, for the answer to show and the gate to judge. */
    final void playRollouts(Settings settings, GroupOptions groups) {
        ClusterSimulator simulator = new ClusterSimulator(settings.withProgress(ProgressListener.NONE))
                .withGroups(groups::of)
                .withProgress(state -> progress.report("Playing the rollouts", 0, 0));
        rollouts = loss.map(simulator::playRollouts)
                .orElseGet(() -> simulator.playRollouts(requireNonNull(loaded)))
                .map(run -> new RolloutReport(run, true));
    }

    /** The answer is a run, which has played the rollouts among all else. */
    final void showRolloutsOf(Simulation run) {
        rollouts = Optional.of(new RolloutReport(run, false));
    }

    final Optional<NodeLoss> loss() {
        return loss;
    }

    @Override
    public Integer call() {
        Console console = requireNonNull(main).console();
        Report report = ask(console);
        List<String> failures = new ArrayList<>(exceededLimits());
        if (failOnUnplaced) {
            report.whyUnplaced().ifPresent(failures::add);
        }
        String why = String.join("; ", failures);
        Supplier<Document> document =
                () -> why.isEmpty() ? report.document() : report.document().note("The gate fails: " + why + ".");
        format.print(requireNonNull(spec).name(), document, report::tree, console.out());
        if (why.isEmpty()) {
            return Main.ANSWERED;
        }
        console.out().flush();
        console.complain("the gate fails: " + why);
        return Main.CONDITION_HOLDS;
    }

    private Report ask(Console console) {
        try (ProgressLine line = ProgressLine.on(console)) {
            progress = line;
            line.report("Reading the input", 0, 0);
            Cluster read = load(console.in());
            scheduler.takeFrom(read);
            Cluster cluster = read.withWarnings(scheduler.warnings());
            loaded = cluster;
            line.report("Working on " + Phrases.count(cluster.state().nodes().size(), "node"), 0, 0);
            loss = input.lossIn(cluster);
            Answer answer = answer(loss.map(NodeLoss::after).orElse(cluster));
            return new Report(answer, cluster, loss, rollouts);
        }
    }
}
