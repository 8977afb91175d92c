package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.OverviewAnswer;
import dev.stowage.estimator.overview.Overview;
import dev.stowage.snapshot.input.Cluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "overview",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "What does this cluster have, cost and leave idle?",
        footerHeading = "%nExamples:%n",
        footer = {"  stowage overview cluster.yaml", "  stowage overview cluster.yaml -o html > overview.html"})
final class OverviewCommand extends Question {
    @Mixin
    GroupOptions groups = new GroupOptions();

    @Override
    Answer answer(Cluster cluster) {
        Overview overview = Overview.of(cluster, groupsOf(groups));
        return new OverviewAnswer(groups.names.isEmpty() ? overview : overview.ofGroupsAlone());
    }
}
