package dev.stowage.cli;

import static java.util.Objects.requireNonNull;

import dev.stowage.cli.internal.answer.Answer;
import dev.stowage.cli.internal.answer.DiffAnswer;
import dev.stowage.cli.internal.document.Money;
import dev.stowage.estimator.changes.Diff;
import dev.stowage.estimator.changes.Differ;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "diff",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "What do my manifests and changes add, beyond the dump as it is?",
        footerHeading = "%nExamples:%n",
        footer = {
            "  helm template shop ./chart | stowage diff cluster.yaml - -n shop --fail-on-unplaced",
            "  stowage diff cluster.yaml manifests/ --max-added-cost 1.50 -o markdown > comment.md"
        })
final class DiffCommand extends Question {
    @Option(
            names = "--max-added-nodes",
            paramLabel = "N",
            description = "Exits with 1 if the changes add more nodes; 0 allows none. Implies --fail-on-unplaced.")
    @Nullable
    Integer mostNodes;

    @Option(
            names = "--max-added-cost",
            paramLabel = "PRICE",
            description =
                    "Exits with 1 if the changes add more USD an hour; 0 allows none. Implies --fail-on-unplaced.")
    @Nullable
    BigDecimal mostCost;

    @Mixin
    GroupOptions groups = new GroupOptions();

    @Mixin
    PlanOptions planning = new PlanOptions();

    @Mixin
    LimitOptions limits = new LimitOptions();

    private @Nullable Diff diff;

    @Override
    Answer answer(Cluster cluster) {
        if ((mostNodes != null && mostNodes < 0) || (mostCost != null && mostCost.signum() < 0)) {
            throw new InputException("--max-added-nodes and --max-added-cost must be zero or more");
        }
        // A count of nodes that leaves pods out is too low, so it must not pass.
        failOnUnplaced |= mostNodes != null || mostCost != null;
        Cluster before = loss().map(NodeLoss::before).orElse(cluster).withoutChanges();
        diff = new Differ(planning.applyTo(settings(), limits))
                .diff(before, groups.of(before), cluster, groupsOf(groups));
        playRollouts(planning.applyTo(settings(), limits), groups);
        return new DiffAnswer(diff);
    }

    @Override
    List<String> exceededLimits() {
        Diff found = requireNonNull(diff);
        List<String> exceeded = new ArrayList<>();
        if (mostNodes != null && found.addedNodes() > mostNodes) {
            exceeded.add("the changes add " + Phrases.count(found.addedNodes(), "node") + ", and --max-added-nodes is "
                    + mostNodes);
        }
        Optional<BigDecimal> cost = found.addedCostPerHour();
        if (mostCost != null && cost.isEmpty()) {
            exceeded.add("--max-added-cost cannot be judged, since there is no price for "
                    + found.groups()
                            .filter(group -> group.addedCostPerHour().isEmpty())
                            .map(Diff.GroupDifference::group)
                            .mkString(", "));
        } else if (mostCost != null && cost.orElseThrow().compareTo(mostCost) > 0) {
            exceeded.add("the changes add " + Money.total(cost.orElseThrow()) + " an hour, and --max-added-cost is "
                    + mostCost);
        }
        return exceeded;
    }
}
