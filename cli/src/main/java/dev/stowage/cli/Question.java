package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import dev.stowage.cli.output.Answer;
import dev.stowage.cli.output.Format;
import dev.stowage.snapshot.input.Cluster;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands share: they load a cluster, ask the library one question, and print its answer. */
abstract class Question implements Callable<Integer> {
    @CommandLine.ParentCommand
    @Nullable
    Main main;

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    SchedulerOptions scheduler = new SchedulerOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default), json or yaml.")
    Format format = Format.TABLE;

    @Option(
            names = "--fail-on-unplaced",
            description = "Exits with 1 if a pod is left without a node, or is not evaluated.")
    boolean failOnUnplaced;

    abstract Answer answer(Cluster cluster);

    @Override
    public Integer call() {
        Console console = requireNonNull(main).console();
        Cluster cluster = input.load(console.in()).withWarnings(scheduler.warnings());
        Answer answer = answer(cluster);
        format.print(answer, cluster.skippedKinds(), console.out());
        return failOnUnplaced && answer.leavesPodsUnplaced() ? Main.CONDITION_HOLDS : Main.ANSWERED;
    }
}
