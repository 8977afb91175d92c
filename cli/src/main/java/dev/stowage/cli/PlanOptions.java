package dev.stowage.cli;

import dev.stowage.cli.internal.document.Text;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.plan.Expander;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** How to choose among node groups. */
final class PlanOptions {
    @Option(
            names = "--expander",
            paramLabel = "NAME",
            split = ",",
            description =
                    "Chooses one group at a time, as the Cluster Autoscaler does: least-waste, most-pods, least-nodes, price or priority. By default the plan is the cheapest mix.")
    List<String> expanders = new ArrayList<>();

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            converter = StrategyName.class,
            description = "first-fit (the default), or tight, which searches further for the fewest nodes.")
    Strategy strategy = Strategy.FIRST_FIT;

    @Option(names = "--all-or-nothing", description = "Adds nodes for a workload only if all its pods then fit.")
    boolean allOrNothing;

    Planner planner(Settings settings, LimitOptions limits) {
        return new Planner(applyTo(settings, limits));
    }

    Settings applyTo(Settings given, LimitOptions limits) {
        if (strategy == Strategy.SCHEDULER) {
            throw new InputException("--strategy: a plan is packed by first-fit or tight; scheduler is for estimate");
        }
        Settings settings = given.withExpanders(
                        expanders.stream().map(PlanOptions::expander).toList())
                .withStrategy(strategy)
                .withLimiter(limits.limiter())
                .withExpendablePodsPriorityCutoff(limits.priorityCutoff);
        return allOrNothing ? settings.allOrNothing() : settings;
    }

    private static Expander expander(String given) {
        List<String> names = Stream.of(Expander.values()).map(Text::flagValue).toList();
        if (!names.contains(given)) {
            throw new InputException("--expander: \"" + given + "\" is not one of " + String.join(", ", names)
                    + Suggestions.didYouMean(given, names));
        }
        return List.of(Expander.values()).get(names.indexOf(given));
    }
}
