package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.CapacityAnswer;
import dev.stowage.estimator.capacity.CapacityCounter;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.InputException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "How many more copies of a pod or workload fit today's nodes, and what runs out first?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage capacity cluster.yaml --of job.yaml",
            "  stowage capacity cluster.yaml --of deployment/shop/web"
        })
final class CapacityCommand extends Question {
    @Option(
            names = "--of",
            paramLabel = "FILE",
            required = true,
            description =
                    "A manifest of one pod or workload, with any claims and templates that it needs; or KIND/NS/NAME for a workload in the input.")
    String of = "";

    @Mixin
    IgnoredGroupOptions groups = new IgnoredGroupOptions();

    private Optional<WorkloadFile> workloadFile = Optional.empty();

    @Override
    Cluster load(InputStream standardInput) {
        if (!Files.exists(Path.of(of)) && InputOptions.namesWorkload(of)) {
            return super.load(standardInput);
        }
        if (of.equals("-") && input.files.contains(Path.of("-"))) {
            throw new InputException("--of: standard input cannot hold both the cluster and the pod to copy");
        }
        workloadFile = Optional.of(WorkloadFile.read(Path.of(of), standardInput));
        return workloadFile
                .get()
                .loadWithCompanions(
                        more -> input.load(standardInput, more, settings().progress()));
    }

    @Override
    Answer answer(Cluster cluster) {
        CapacityCounter counter = new CapacityCounter(settings());
        if (workloadFile.isPresent()) {
            return new CapacityAnswer(
                    workloadFile.get().name(), workloadFile.get().count(counter, cluster));
        }
        Workload workload = InputOptions.workloadNamed("--of", of, cluster);
        return new CapacityAnswer(workload.toString(), counter.count(cluster, workload));
    }
}
