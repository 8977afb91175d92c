package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.PlanAnswer;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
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
        Settings settings = planning.applyTo(settings(), limits);
        Plan plan = new Planner(settings).plan(cluster, groupsOf(groups));
        playRollouts(settings, groups);
        return new PlanAnswer(plan, cluster.pendingPods().size());
    }
}
