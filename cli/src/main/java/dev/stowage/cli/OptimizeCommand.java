package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.OptimizeAnswer;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.optimize.Optimizer;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "optimize",
        aliases = "optimise",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "What is the cheapest cluster for these pods, and which steps lead there?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage optimize cluster.yaml",
            "  stowage optimize cluster.yaml --max-moves 50 --headroom 15 --commands",
            "  stowage optimize cluster.yaml --instance-types 'm7i.*,r7i.*' -o html > optimize.html"
        })
final class OptimizeCommand extends Question {
    @Option(names = "--max-moves", paramLabel = "N", description = "Evicts at most so many pods in all.")
    @Nullable
    Integer maxMoves;

    @Option(
            names = "--headroom",
            paramLabel = "PERCENT",
            description = "Leaves this much of each node's CPU and memory free when it places pods.")
    String headroom = "0";

    @Option(names = "--keep-types", description = "Buys only the instance types that each group has today.")
    boolean keepTypes;

    @Option(
            names = "--instance-types",
            paramLabel = "TYPE",
            split = ",",
            description = "Buys only these types. A * stands for any text, as in m7i.*")
    List<String> instanceTypes = new ArrayList<>();

    @Option(names = "--commands", description = "Also prints the steps as kubectl commands, for you to review.")
    boolean commands;

    @Mixin
    GroupOptions groups = new GroupOptions();

    @Override
    Answer answer(Cluster cluster) {
        Settings settings = settings().withHeadroom(headroomShare()).withInstanceTypes(instanceTypes);
        if (maxMoves != null && maxMoves < 0) {
            throw new InputException("--max-moves: must be 0 or more, not " + maxMoves);
        }
        settings = maxMoves == null ? settings : settings.withMaxMoves(maxMoves);
        settings = keepTypes ? settings.keepTypes() : settings;
        NodeGroups found = groupsOf(groups);
        return new OptimizeAnswer(new Optimizer(settings).optimize(cluster, found), found, commands);
    }

    private double headroomShare() {
        if (!headroom.matches("\\d{1,2}(\\.\\d+)?%?")) {
            throw new InputException(
                    "--headroom: must be a percentage from 0 to below 100, such as 15, not \"" + headroom + '"');
        }
        return Double.parseDouble(headroom.replace("%", "")) / 100;
    }
}
