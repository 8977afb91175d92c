package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.PlanAnswer;
import dev.stowage.snapshot.input.Cluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "plan",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Which groups should grow, by how much, at what cost?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage plan cluster.yaml --scale deployment/shop/web=60",
            "  stowage plan cluster.yaml --lose-nodes topology.kubernetes.io/zone=zone-a --fail-on-unplaced",
            "  stowage plan cluster.yaml --expander priority,least-waste -o html > plan.html"
        })
final class PlanCommand extends Question {
    @Mixin
    GroupOptions groups = new GroupOptions();

    @Mixin
    PlanOptions planning = new PlanOptions();

    @Mixin
    LimitOptions limits = new LimitOptions();

    @Override
    Answer answer(Cluster cluster) {
        playRollouts(planning.applyTo(settings(), limits), groups);
        return new PlanAnswer(
                planning.planner(settings(), limits).plan(cluster, groupsOf(groups)),
                cluster.pendingPods().size());
    }
}
