package dev.stowage.cli;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.EstimateAnswer;
import dev.stowage.cli.internal.render.Format;
import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "estimate",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "For each node group alone: how many new nodes would fit the pending pods?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  stowage estimate cluster.yaml",
            "  stowage estimate cluster.yaml --scale deployment/shop/web=60 --group apps",
            "  helm template . | stowage estimate cluster.yaml - -o json"
        })
final class EstimateCommand extends Question {
    @Mixin
    GroupOptions groups = new GroupOptions();

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            converter = StrategyName.class,
            description =
                    "first-fit (the default); tight, which searches for the fewest nodes; or scheduler, which places pods as kube-scheduler would.")
    Strategy strategy = Strategy.FIRST_FIT;

    @Option(
            names = "--all-groups",
            description = "Shows every group, and not only the best few. The JSON always has all.")
    boolean showsAll;

    @Mixin
    LimitOptions limits = new LimitOptions();

    @Override
    Answer answer(Cluster cluster) {
        playRollouts(
                settings().withLimiter(limits.limiter()).withExpendablePodsPriorityCutoff(limits.priorityCutoff),
                groups);
        BinpackingNodeEstimator estimator = new BinpackingNodeEstimator(settings())
                .withStrategy(strategy)
                .withLimiter(limits.limiter())
                .withExpendablePodsPriorityCutoff(limits.priorityCutoff);
        NodeGroups found = groupsOf(groups);
        // The gate asks whether any group at all places a pod.
        boolean needsAll = showsAll || format == Format.JSON || format == Format.YAML || failOnUnplaced;
        return new EstimateAnswer(
                needsAll
                        ? estimator.estimate(cluster, found)
                        : estimator.estimateBest(cluster, found, EstimateAnswer.FEW_GROUPS),
                found.all().size(),
                cluster.pendingPods().size(),
                strategy,
                showsAll);
    }
}
